const APPLE: boolean = /Mac|iPhone|iPad/.test(navigator.platform);
const SYMBOLS: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };
const MODIFIERS: Record<string, string> = APPLE ? { Mod: "⌘", Ctrl: "⌃", Alt: "⌥", Shift: "⇧" } : { Mod: "Ctrl" };

/** "Mod+Shift+F" as this keyboard writes it. */
export function spelled(keys: string): string {
  return keys
    .split("+")
    .map((key) => MODIFIERS[key] ?? SYMBOLS[key] ?? key)
    .join(APPLE ? "" : "+");
}

export function pressed(keys: string, event: KeyboardEvent): boolean {
  const parts = keys.replace("Mod", APPLE ? "Meta" : "Ctrl").split("+");
  const key = parts.pop() as string;
  const held = { Ctrl: event.ctrlKey, Meta: event.metaKey, Alt: event.altKey, Shift: event.shiftKey };
  if (Object.entries(held).some(([name, down]) => down !== parts.includes(name))) return false;
  const typing = (event.target as Element).closest?.("input, textarea, select, [contenteditable=true]");
  if (typing && !held.Ctrl && !held.Meta && !held.Alt && !/^F\d/.test(key)) return false;
  if (event.key?.toLowerCase() === key.toLowerCase()) return true;
  // Option on a Mac and non-Latin layouts change the character, and leave the key's place. AltGr types text.
  if (/^[a-z]$/i.test(event.key) || (!APPLE && event.getModifierState("AltGraph"))) return false;
  return event.code === `Key${key.toUpperCase()}` || event.code === `Digit${key}`;
}
