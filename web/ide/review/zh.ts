import type { Phrases } from "../../panel/language";

export const review: Phrases = {};
