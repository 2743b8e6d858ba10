import type { Phrases } from "../../panel/language";

export const settings: Phrases = {};
