import type { Phrases } from "../../panel/language";

export const offline: Phrases = { "Reload to update": "重新加载以更新" };
