import type { Phrases } from "../../panel/language";

export const files: Phrases = {};
