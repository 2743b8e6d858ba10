// Finds the words that may be Tailwind's classes. Its own scanner is native code.

const maxWord: number = 300;
const openers: string = "[(";
const closers: string = "])";

/** It gives too many, which is harmless: Tailwind drops what is no class. */
export function candidatesIn(text: string, found: Set<string> = new Set()): Set<string> {
  // A class has no space in it, and has quotes and their like only between its own brackets.
  for (const [word] of text.matchAll(/\S+/g)) {
    for (const [plain] of word.matchAll(/[\w@!*:/.%-]+/g)) add(plain, found);
    for (const bracketed of withBrackets(word)) add(bracketed, found);
  }
  return found;
}

function add(word: string, found: Set<string>): void {
  if (word.length > maxWord) return;
  // As in `{ flex: on }` and Svelte's `class:flex`.
  found.add(word).add(word.replace(/^class:|[:.]$/g, ""));
}

function* withBrackets(word: string): Generator<string> {
  for (let start = 0, at = 0, depth = 0; at <= word.length; at++) {
    const char = word[at] ?? " ";
    if (depth > 0 && char !== " ") {
      depth += Number(openers.includes(char)) - Number(closers.includes(char));
    } else if (opensValue(word, at, start)) {
      depth = 1;
    } else if (!/[\w@!*:/.%-]/.test(char)) {
      if (at > start) yield word.slice(start, at);
      start = at + 1;
    }
  }
}

/** Tells `w-[3px]`, `bg-(--x)` and `[&>p]:mt-1` from a call, an index or a list. */
function opensValue(word: string, at: number, start: number): boolean {
  if (!openers.includes(word[at] ?? " ") || (/["'`{]/.test(word[at + 1] ?? "'") && !word.startsWith("-", at - 1)))
    return false;
  return at === start ? word[at] === "[" : /[-:/@!]/.test(word[at - 1]);
}
