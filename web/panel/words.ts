/** "1 file", "1,200 files". */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

// Control, zero-width and direction characters can make what is approved look like something else.
const INVISIBLE = /[^\P{Cc}\t\n]|[\u200b\u2028-\u202e\u2060\u2066-\u2069\ufeff]/gu;

/** Spells out the characters that would not be seen. */
export function visible(text: string): string {
  return text.replace(INVISIBLE, (character) => {
    return `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;
  });
}
