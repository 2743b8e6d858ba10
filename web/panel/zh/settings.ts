import type { Phrases } from "../language";

export const settings: Phrases = {};
