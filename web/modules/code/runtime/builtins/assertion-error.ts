// assert.AssertionError, with Node's wording of what differs.
import { diffArrays } from "diff";
import { inspect } from "node-inspect-extracted";
import { invalidType } from "./errors";
import { keepNames } from "./names";

export interface Comparison {
  actual?: unknown;
  expected?: unknown;
  operator?: string;
  message?: unknown;
  stackStartFn?: (...values: never[]) => unknown;
}

const headings: Record<string, string> = {
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  partialDeepStrictEqual: "Expected values to be partially and strictly deep-equal:",
  strictEqual: "Expected values to be strictly equal:",
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
};
const contextLines: number = 5;
const isObject = (value: unknown): boolean => Object(value) === value;

export class AssertionError extends Error {
  generatedMessage: boolean;
  code: string = "ERR_ASSERTION";
  actual: unknown;
  expected: unknown;
  operator: string | undefined;

  constructor(comparison: Comparison) {
    if (!isObject(comparison)) throw invalidType("options", "of type object", comparison);
    const { actual, expected, operator, message, stackStartFn } = comparison;
    super(message === undefined || message === null ? wording(comparison) : String(message));
    this.generatedMessage = !message;
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    // The stack's first line has the code, and the name does not.
    Object.defineProperty(this, "name", { value: `AssertionError [${this.code}]`, writable: true, configurable: true });
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    void this.stack;
    this.name = "AssertionError";
  }

  override toString(): string {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
}
keepNames({ AssertionError });

function shown(value: unknown): string {
  const all = { depth: 1000, maxArrayLength: null, maxStringLength: null };
  return inspect(value, { ...all, compact: false, customInspect: false, sorted: true, getters: true });
}

function wording({ actual, expected, operator = "" }: Comparison): string {
  if (/^(strict|deepStrict|partialDeepStrict)Equal$/.test(operator)) return difference(actual, expected, operator);
  const cut = (text: string): string => (text.length > 1024 ? `${text.slice(0, 1021)}...` : text);
  const [a, b] = [cut(shown(actual)), cut(shown(expected))];
  if (operator === "notStrictEqual" && isObject(actual)) {
    return `Expected "actual" not to be reference-equal to "expected":\n\n${a}${a.includes("\n") ? "\n" : ""}`;
  }
  if (operator === "notStrictEqual" || operator === "notDeepStrictEqual") {
    return `${headings[operator]}${a.length > 5 || a.includes("\n") ? "\n\n" : " "}${a}${a.includes("\n") ? "\n" : ""}`;
  }
  if (operator === "deepEqual")
    return `Expected values to be loosely deep-equal:\n\n${a}\n\nshould loosely deep-equal\n\n${b}`;
  if (operator !== "notDeepEqual") return `${a} ${operator} ${b}`;
  if (a === b) return `${headings[operator]}\n\n${a}`;
  return `Expected values not to be loosely deep-equal:\n\n${a}\n\nshould not loosely deep-equal\n\n${b}`;
}

function difference(actual: unknown, expected: unknown, operator: string): string {
  const [a, b] = [shown(actual), shown(expected)];
  const byReference = operator === "strictEqual" && isObject(actual) && isObject(expected);
  const heading = byReference ? 'Expected "actual" to be reference-equal to "expected":' : headings[operator];
  if (a === b && isObject(actual)) return `Values have same structure but are not reference-equal:\n\n${a}\n`;
  const strings = [actual, expected].filter((value) => typeof value === "string").length;
  const simple = !`${a}${b}`.includes("\n") && !(isObject(actual) && isObject(expected));
  if (simple && a.length + b.length - 2 * strings <= 12 && (actual !== 0 || expected !== 0)) {
    return `${heading}\n\n${a} !== ${b}\n`;
  }
  const legend = `${heading}\n+ actual - expected\n`;
  if (simple) {
    const at =
      strings === 2 && a.length + b.length <= 80 ? a.split("").findIndex((unit, index) => unit !== b[index]) : -1;
    return `${legend}\n+ ${a}\n- ${b}\n${at >= 3 ? `${" ".repeat(at + 2)}^\n` : ""}`;
  }
  const [ours, theirs] = [a.split("\n"), b.split("\n")];
  const comparator = (x: string, y: string): boolean => x === y || `${x},` === y || x === `${y},`;
  const changes = diffArrays(ours, theirs, { comparator, maxEditLength: 500 }) ?? [
    { removed: true, added: false, value: ours },
    { removed: false, added: true, value: theirs },
  ];
  let skipped = "";
  const lines = changes.flatMap(({ removed, added, value }) => {
    const marked = value.map((line) => `${removed ? "+" : added ? "-" : " "} ${line}`);
    if (removed || added || marked.length <= contextLines + 2) return marked;
    skipped = "... Skipped lines\n";
    return [...marked.slice(0, contextLines), "...", ...marked.slice(-1)];
  });
  return `${legend}${skipped}\n${lines.join("\n")}\n`;
}
