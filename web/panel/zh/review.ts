import type { Phrases } from "../language";

export const review: Phrases = {};
