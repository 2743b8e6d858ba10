import type { Phrases } from "../../panel/language";

export const editor: Phrases = {};
