import type { Phrases } from "../language";

export const frame: Phrases = {};
