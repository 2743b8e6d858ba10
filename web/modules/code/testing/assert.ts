// node:assert. The package is Node 12's module; this adds where later versions judge differently.
import "./process";
import { equals, iterableEquality } from "@vitest/expect";
import { inspect } from "@vitest/utils/display";
import base from "assert/build/assert.js";
import { without } from "./lacking";

type Check = (...args: unknown[]) => unknown;

function holds(check: Check, actual: unknown, expected: unknown): boolean {
  try {
    check(actual, expected, "differs");
    return true;
  } catch (thrown) {
    if (thrown instanceof base.AssertionError) return false;
    throw thrown;
  }
}

/** The package cannot see into a URL or its parameters, nor an error's cause. */
function sameDeeply(actual: unknown, expected: unknown): boolean {
  return (
    holds(base.deepStrictEqual, actual, expected) &&
    equals(actual, expected, [iterableEquality]) &&
    equals(expected, actual, [iterableEquality])
  );
}

/** The package has the same blind spots here, and takes NaN to differ from itself. */
function alikeDeeply(actual: unknown, expected: unknown): boolean {
  const judgedAlready = (a: unknown, b: unknown): true | undefined => a !== Object(a) || b !== Object(b) || undefined;
  return (
    (holds(base.deepEqual, actual, expected) && equals(actual, expected, [judgedAlready])) ||
    sameDeeply(actual, expected)
  );
}

// biome-ignore lint/suspicious/noDoubleEquals: assert.equal is loose by definition.
const sameLoosely = (a: unknown, b: unknown): boolean => a == b || (Number.isNaN(a) && Number.isNaN(b));

/** Judges by `passes`, and has the package word the failure where it agrees. */
function judged(operator: string, passes: (actual: unknown, expected: unknown) => boolean): Check {
  return (...args) => {
    const [actual, expected, message] = args;
    if (args.length >= 2 && passes(actual, expected)) return;
    base[operator](...args);
    if (message instanceof Error) throw message;
    const wording = message ?? `${operator} failed for ${inspect(actual)} and ${inspect(expected)}`;
    throw new base.AssertionError({ actual, expected, operator, message: wording });
  };
}

export function createAssert(): { loose: object; strict: Record<string, unknown> } {
  const shared = without(
    {
      ...base,
      deepStrictEqual: judged("deepStrictEqual", sameDeeply),
      notDeepStrictEqual: judged("notDeepStrictEqual", (a, b) => !sameDeeply(a, b)),
    },
    "assert.",
    "partialDeepStrictEqual CallTracker Assert",
  );
  const strict = Object.assign((...args: unknown[]) => base.ok(...args), shared, {
    equal: base.strictEqual,
    notEqual: base.notStrictEqual,
    deepEqual: shared.deepStrictEqual,
    notDeepEqual: shared.notDeepStrictEqual,
  });
  const loose = Object.assign((...args: unknown[]) => base.ok(...args), shared, {
    equal: judged("equal", sameLoosely),
    notEqual: judged("notEqual", (a, b) => !sameLoosely(a, b)),
    deepEqual: judged("deepEqual", alikeDeeply),
    notDeepEqual: judged("notDeepEqual", (a, b) => !alikeDeeply(a, b)),
    strict,
  });
  return { loose, strict: Object.assign(strict, { strict }) as unknown as Record<string, unknown> };
}
