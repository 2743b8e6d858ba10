// node:assert. No package has today's rules: the one of that name is Node 12's, which passes what now fails.
import { inspect } from "node-inspect-extracted";
import { AssertionError, type Comparison } from "./assertion-error";
import { isDeepEqual } from "./equality";
import { type Callable, checkFunction, coded, invalidType, invalidValue, kindOf } from "./errors";
import { lacking } from "./limits";

type Caught = { error: unknown } | undefined;
type Thing = Record<string, unknown>;

/** `generated` is the wording for when the caller gave none. */
function raise(comparison: Comparison, generated?: string): never {
  const { message } = comparison;
  if (message instanceof Error) throw message;
  const error = new AssertionError({ ...comparison, message: message ?? generated });
  throw Object.assign(error, { generatedMessage: !message });
}

function comparing(operator: string, holds: (actual: unknown, expected: unknown) => boolean): Callable {
  return function check(...values: unknown[]): void {
    const [actual, expected, message] = values;
    if (values.length < 2) {
      throw coded(TypeError, "ERR_MISSING_ARGS", 'The "actual" and "expected" arguments must be specified');
    }
    if (!holds(actual, expected)) raise({ actual, expected, message, operator, stackStartFn: check });
  };
}

function truthy(): Callable {
  return function ok(...values: unknown[]): void {
    const [actual, message] = values;
    if (actual) return;
    const generated =
      values.length > 0 ? "The expression evaluated to a falsy value" : "No value argument passed to `assert.ok()`";
    raise({ actual, expected: true, message, operator: "==", stackStartFn: ok }, generated);
  };
}

function matching(operator: string, wanted: boolean): Callable {
  return function check(actual: unknown, expected: unknown, message: unknown): void {
    if (!(expected instanceof RegExp)) throw invalidType("regexp", "an instance of RegExp", expected);
    if (typeof actual === "string" && expected.test(actual) === wanted) return;
    const generated =
      typeof actual === "string"
        ? `The input ${wanted ? "did" : "was expected to"} not match the regular expression ${expected}. Input:\n\n${inspect(actual)}\n`
        : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
    raise({ actual, expected, message, operator, stackStartFn: check }, generated);
  };
}

function thrownBy(work: unknown): Caught {
  checkFunction("fn", work);
  try {
    work();
  } catch (error) {
    return { error };
  }
}

async function rejectionOf(work: unknown): Promise<Caught> {
  const promise = typeof work === "function" ? work() : work;
  if (typeof promise?.then !== "function" || typeof promise.catch !== "function") {
    if (promise === work) throw invalidType("promiseFn", "of type function or an instance of Promise", work);
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${kindOf(promise)}.`;
    throw coded(TypeError, "ERR_INVALID_RETURN_VALUE", message);
  }
  try {
    await promise;
  } catch (error) {
    return { error };
  }
}

/** Says how an error is not the expected one, if it is not. */
function mismatch(actual: unknown, expected: object): string | undefined {
  if (expected instanceof RegExp) {
    if (expected.test(String(actual))) return undefined;
    return `The input did not match the regular expression ${expected}. Input:\n\n${inspect(String(actual))}\n`;
  }
  if (typeof expected !== "function") return mismatchOfProperties(actual as Thing, expected as Thing);
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (Object.prototype.isPrototypeOf.call(Error, expected)) {
    const received = actual instanceof Error ? actual.constructor.name : inspect(actual, { depth: -1 });
    const said = actual instanceof Error && actual.message ? `\n\nError message:\n\n${actual.message}` : "";
    return `The error is expected to be an instance of "${expected.name}". Received "${received}"${said}`;
  }
  const answer = expected.call({}, actual);
  if (answer === true) return undefined;
  const name = expected.name ? `"${expected.name}" ` : "";
  const caught = actual instanceof Error ? `\n\nCaught error:\n\n${actual}` : "";
  return `The ${name}validation function is expected to return "true". Received ${inspect(answer)}${caught}`;
}

function mismatchOfProperties(actual: Thing, expected: Thing): string | undefined {
  const worded = (a: unknown, b: unknown): string =>
    new AssertionError({ actual: a, expected: b, operator: "deepStrictEqual" }).message;
  if (typeof actual !== "object" || actual === null) return worded(actual, expected);
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  if (keys.length === 0) throw invalidValue("error", expected, "may not be an empty object");
  const matches = (key: string): boolean =>
    (typeof actual[key] === "string" && expected[key] instanceof RegExp && expected[key].test(actual[key])) ||
    (key in actual && isDeepEqual(actual[key], expected[key], "strict"));
  if (keys.every(matches)) return undefined;
  const picked = (from: (key: string) => Thing): object =>
    Object.fromEntries(keys.filter((key) => key in from(key)).map((key) => [key, from(key)[key]]));
  return worded(
    picked(() => actual),
    picked((key) => (matches(key) ? actual : expected)),
  );
}

function expectError(operator: string, caught: Caught, [expected, message, ...more]: unknown[]): void {
  const stackStartFn = checks[operator];
  const kinds = "of type function or an instance of Error, RegExp, or Object";
  if (typeof expected === "string") {
    if (message !== undefined || more.length > 0) throw invalidType("error", kinds, expected);
    if (caught && (caught.error === expected || (caught.error as Error)?.message === expected)) {
      const said = `The "error/message" argument is ambiguous. The error message "${expected}" is identical to the message.`;
      throw coded(TypeError, "ERR_AMBIGUOUS_ARGUMENT", said);
    }
    [expected, message] = [undefined, expected];
  } else if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw invalidType("error", kinds, expected);
  }
  if (!caught) {
    const name = (expected as Error | undefined)?.name;
    const details = `${name ? ` (${name})` : ""}${message ? `: ${message}` : "."}`;
    const missing = `Missing expected ${operator === "rejects" ? "rejection" : "exception"}${details}`;
    raise({ expected, operator, message: missing, stackStartFn });
  }
  const differs = expected ? mismatch(caught.error, expected) : undefined;
  if (differs) raise({ actual: caught.error, expected, operator, message, stackStartFn }, differs);
}

function expectNoError(operator: string, caught: Caught, [expected, message]: unknown[]): void {
  if (!caught) return;
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  if (expected && mismatch(caught.error, expected)) throw caught.error;
  const what = `${operator === "doesNotReject" ? "rejection" : "exception"}${message ? `: ${message}` : "."}`;
  const unwanted = `Got unwanted ${what}\nActual message: "${(caught.error as Error)?.message}"`;
  raise({ actual: caught.error, expected, operator, message: unwanted, stackStartFn: checks[operator] });
}

// biome-ignore lint/suspicious/noDoubleEquals: assert.equal is loose by definition.
const looselyEqual = (a: unknown, b: unknown): boolean => a == b || Object.is(a, b);

const checks: Record<string, Callable> = {
  ok: truthy(),
  equal: comparing("==", looselyEqual),
  notEqual: comparing("!=", (a, b) => !looselyEqual(a, b)),
  strictEqual: comparing("strictEqual", Object.is),
  notStrictEqual: comparing("notStrictEqual", (a, b) => !Object.is(a, b)),
  deepEqual: comparing("deepEqual", (a, b) => isDeepEqual(a, b, "loose")),
  notDeepEqual: comparing("notDeepEqual", (a, b) => !isDeepEqual(a, b, "loose")),
  deepStrictEqual: comparing("deepStrictEqual", (a, b) => isDeepEqual(a, b, "strict")),
  notDeepStrictEqual: comparing("notDeepStrictEqual", (a, b) => !isDeepEqual(a, b, "strict")),
  partialDeepStrictEqual: comparing("partialDeepStrictEqual", (a, b) => isDeepEqual(a, b, "partial")),
  match: matching("match", true),
  doesNotMatch: matching("doesNotMatch", false),
  throws: (work, ...rest) => expectError("throws", thrownBy(work), rest),
  rejects: async (work, ...rest) => expectError("rejects", await rejectionOf(work), rest),
  doesNotThrow: (work, ...rest) => expectNoError("doesNotThrow", thrownBy(work), rest),
  doesNotReject: async (work, ...rest) => expectNoError("doesNotReject", await rejectionOf(work), rest),
  fail(...values): never {
    const stackStartFn = checks.fail;
    if (values.length < 2) raise({ message: values[0], operator: "fail", stackStartFn }, "Failed");
    const [actual, expected, message, operator = values.length === 2 ? "!=" : "fail"] = values;
    raise({ actual, expected, message, operator: String(operator), stackStartFn });
  },
  ifError(actual): void {
    if (actual === undefined || actual === null) return;
    const said = (actual as Error).message;
    const message = `ifError got unwanted exception: ${typeof said === "string" ? said || actual.constructor.name : inspect(actual)}`;
    raise({ actual, expected: null, operator: "ifError", message, stackStartFn: checks.ifError });
  },
};

const shared: object = { ...checks, AssertionError, ...lacking("assert", "CallTracker Assert") };

export const strict: object = Object.assign(truthy(), shared, {
  equal: checks.strictEqual,
  notEqual: checks.notStrictEqual,
  deepEqual: checks.deepStrictEqual,
  notDeepEqual: checks.notDeepStrictEqual,
});
Object.assign(strict, { strict });

export const assert: object = Object.assign(checks.ok, shared, { strict });
