import type { Phrases } from "../../panel/language";

export const chat: Phrases = {};
