import { type Signal, signal } from "@preact/signals";

export type Language = "en" | "zh-CN";

/** Simplified Chinese for each English text. */
export type Phrases = Record<string, string>;

/** The language that is drawn. Whoever mounts the views sets it, and redraws them when it changes. */
export const language: Signal<Language> = signal("en");

const chinese: Map<string, string> = new Map();

/** Adds a bundle's own phrases. */
export function teach(...tables: Phrases[]): void {
  for (const table of tables) for (const [english, phrase] of Object.entries(table)) chinese.set(english, phrase);
}

/** The language for a tag such as "zh-Hans" or "en-GB". */
export function languageOf(tag: string): Language {
  return /^zh\b/i.test(tag) ? "zh-CN" : "en";
}

/** `english` must be a literal, so that a test can find it. `{name}` takes its value from `values`. */
export function t(english: string, values: Record<string, string | number> = {}): string {
  const phrase = (language.value === "zh-CN" && chinese.get(english)) || english;
  return phrase.replace(/\{(\w+)\}/g, (slot, name: string) => values[name]?.toLocaleString(language.value) ?? slot);
}

/** The same for a text with the count `{n}`. Chinese has one form, which is kept under `many`. */
export function plural(n: number, one: string, many: string, values?: Record<string, string | number>): string {
  return t(n === 1 && language.value === "en" ? one : many, { ...values, n });
}
