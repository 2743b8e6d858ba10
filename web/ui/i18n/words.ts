import { language } from "./language";

// Control, zero-width and direction characters can make what is approved look like something else.
const INVISIBLE = /[^\P{Cc}\t\n]|[\u200b\u2028-\u202e\u2060\u2066-\u2069\ufeff]/gu;

function codePoint(character: string): string {
  return `‹U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}›`;
}

/** Spells out the characters that would not be seen. */
export function visible(text: string): string {
  return text.replace(INVISIBLE, codePoint);
}

/** For text that leaves the machine: also the joiners, selectors and tags that emoji use, since they can carry data. */
export function spelled(text: string): string {
  return visible(text).replace(/[\p{Default_Ignorable_Code_Point}\p{Cf}]/gu, codePoint);
}

/** "950", "12.3K", "1M". */
export function brief(amount: number): string {
  return amount.toLocaleString(language.value, { notation: "compact", maximumSignificantDigits: 3 });
}

/** "145 MB", "1.1 GB". */
export function byteSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), 3);
  const amount = (bytes / 1000 ** power).toLocaleString(language.value, { maximumFractionDigits: 1 });
  return `${amount} ${["B", "kB", "MB", "GB"][power]}`;
}

/** Small sums keep two digits that are not zero, so that no cost reads as $0.00. */
export function dollars(amount: number): string {
  const digits = amount < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return amount.toLocaleString(language.value, {
    style: "currency",
    currency: "USD",
    currencyDisplay: "narrowSymbol",
    ...digits,
  });
}

/** The runtime's messages follow Go's habit: no capital and no full stop. */
export function closed(text: string): string {
  return /[.!?。！？]\s*$/.test(text) ? text : text + (/\p{Script=Han}$/u.test(text) ? "。" : ".");
}

/** The time of day for today, and the date for any other day. */
export function moment(time: number): string {
  // English follows the browser's region, such as its 24-hour clock, if the browser is English too.
  const locale = navigator.language.startsWith(language.value) ? [] : language.value;
  const [then, now] = [new Date(time), new Date()];
  if (then.toDateString() === now.toDateString()) return then.toLocaleTimeString(locale, { timeStyle: "short" });
  const year = then.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return then.toLocaleDateString(locale, { year, month: "short", day: "numeric" });
}
