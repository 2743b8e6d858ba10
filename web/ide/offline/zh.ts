import type { Phrases } from "../../ui/i18n/language";

export const offline: Phrases = { "Reload to update": "重新加载以更新" };
