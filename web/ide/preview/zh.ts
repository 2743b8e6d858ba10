import type { Phrases } from "../../panel/language";

export const preview: Phrases = {};
