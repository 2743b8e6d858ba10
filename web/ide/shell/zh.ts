import type { Phrases } from "../../panel/language";

export const shell: Phrases = {};
