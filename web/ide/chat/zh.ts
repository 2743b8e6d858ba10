import type { Phrases } from "../../ui/i18n/language";

export const chat: Phrases = {};
