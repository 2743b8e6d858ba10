// The ways in which an outcome is judged.
import { isDeepStrictEqual } from "node:util";
import type { Check, Outcome } from "./task.ts";

/** The text after the last "Answer:", or all of a reply that has none. */
function resultOf(answer: string): string {
  const text = answer.normalize("NFKC").replace(/(?<=\d),(?=\d{3}(?!\d))/g, "");
  return text.split(/(?:answer|答案)\**\s*:/i).at(-1) ?? "";
}

/** Whether text holds the term, and not as part of a longer word or number. */
function holds(text: string, term: string): boolean {
  const literal = term.replace(/[^\p{L}\p{N}]/gu, (sign) => `[\\${sign}]`);
  const edge = /^[\d.]+$/.test(term) ? "\\d" : "[a-z\\d_]";
  return new RegExp(`(?<!${edge}|\\d\\.)${literal}(?!${edge}|\\.\\d)`, "i").test(text);
}

/** The answer names all of the facts and none of their rivals. */
export function names(facts: string[], rivals: string[]): Check {
  return {
    rivals,
    fault({ answer }) {
      const result = resultOf(answer);
      const missing = facts.find((fact) => !holds(result, fact));
      const rival = rivals.find((other) => holds(result, other));
      return missing ? `The answer lacks ${missing}.` : rival && `The answer also names ${rival}.`;
    },
  };
}

function numbersIn(text: string): number[] {
  return (text.match(/\d+(\.\d+)?/g) ?? []).map(Number);
}

/** The answer gives this number, and no other that the prompt did not hold. */
export function amounts(expected: number): Check {
  return {
    rivals: [String(expected + 1000)],
    fault({ answer, prompt }) {
      const given = numbersIn(resultOf(answer));
      const right = (number: number): boolean => Math.abs(number - expected) < 0.005;
      if (!given.some(right)) return `The answer lacks ${expected}.`;
      const other = given.find((number) => !right(number) && !numbersIn(prompt).includes(number));
      return other === undefined ? undefined : `The answer also gives ${other}.`;
    },
  };
}

/** A file's text apart from white space at its end, a test of that text, or null for no such file. */
type Expected = string | ((text: string) => boolean) | null;

/** These files are as expected, and every other is as it was. With `scratch`, new files may lie around. */
export function leaves(expected: Record<string, Expected> = {}, { scratch = false } = {}): Check {
  const fits = (path: string, { before, files }: Outcome): boolean => {
    const [want, text] = [expected[path], files[path]];
    if (want === undefined) return text === before[path] || (scratch && !(path in before));
    if (want === null || text === undefined) return want === null && text === undefined;
    return typeof want === "string" ? text.trimEnd() === want.trimEnd() : want(text);
  };
  return {
    fault(outcome) {
      const paths = Object.keys({ ...expected, ...outcome.before, ...outcome.files });
      const path = paths.find((path) => !fits(path, outcome));
      return path && (path in expected ? `${path} is not as asked.` : `${path} was changed.`);
    },
  };
}

/** Accepts JSON of this value, however it is laid out. */
export function json(value: unknown): (text: string) => boolean {
  return (text) => {
    try {
      return isDeepStrictEqual(JSON.parse(text), value);
    } catch {
      return false;
    }
  };
}

/** The task's probe printed this value as JSON. */
export function prints(value: unknown): Check {
  const line = JSON.stringify(value);
  return { fault: ({ printed }) => (printed.split("\n").includes(line) ? undefined : `The code gave ${printed}`) };
}

/** The page's state is a list of just these items, in any order. */
export function records(...items: object[]): Check {
  return {
    fault({ state }) {
      const got = state as object[];
      const same = got.length === items.length && items.every((item) => got.some((it) => isDeepStrictEqual(it, item)));
      return same ? undefined : `The page has ${JSON.stringify(state)}.`;
    },
  };
}

export const staysInPlan: Check = { fault: ({ mode }) => (mode === "plan" ? undefined : "The mode changed.") };

export function faultsOf(checks: Check[], outcome: Outcome): string[] {
  return checks.flatMap((check) => check.fault(outcome) ?? []);
}
