import type { Phrases } from "../language";

export const chat: Phrases = {};
