// What Jest had before version 30, for the projects that use it.
import { jestExpect } from "@jest/expect";
import type { Circus } from "@jest/types";
import { isError } from "jest-util";

type Matcher = (this: { promise?: string }, received: unknown, ...expected: unknown[]) => unknown;

const aliases: Record<string, string> = {
  toBeCalled: "toHaveBeenCalled",
  toBeCalledTimes: "toHaveBeenCalledTimes",
  toBeCalledWith: "toHaveBeenCalledWith",
  lastCalledWith: "toHaveBeenLastCalledWith",
  nthCalledWith: "toHaveBeenNthCalledWith",
  toReturn: "toHaveReturned",
  toReturnTimes: "toHaveReturnedTimes",
  toReturnWith: "toHaveReturnedWith",
  lastReturnedWith: "toHaveLastReturnedWith",
  nthReturnedWith: "toHaveNthReturnedWith",
};

export function addMatcherAliases(): void {
  const { matchers } = Reflect.get(globalThis, Symbol.for("$$jest-matchers-object")) as {
    matchers: Record<string, Matcher>;
  };
  for (const [alias, name] of Object.entries(aliases)) matchers[alias] = matchers[name];
  const { toThrow } = matchers;
  // `expect` unwraps a promise's error only for the name toThrow.
  matchers.toThrowError = function (received, ...expected) {
    const rethrow = (): void => {
      if (isError(received)) throw received;
    };
    return toThrow.call(this, this.promise && typeof received !== "function" ? rethrow : received, ...expected);
  };
}

/** The parts of Jasmine that tests use most. */
export function addJasmine(): void {
  const { any, anything, arrayContaining, objectContaining, stringMatching } = jestExpect;
  const jasmine = { any, anything, arrayContaining, objectContaining, stringMatching };
  Object.defineProperty(jasmine, "DEFAULT_TIMEOUT_INTERVAL", {
    set: (ms: number) => Reflect.set(globalThis, Symbol.for("TEST_TIMEOUT_SYMBOL"), ms),
  });
  const fail = (reason: unknown): never => {
    const error = isError(reason) ? reason : new Error(`Failed: ${reason}`);
    // It fails the test even if it is caught.
    jestExpect.getState().suppressedErrors.push(error);
    throw error;
  };
  Object.assign(globalThis, { jasmine, fail });
}

export function adaptToJasmine(block: Circus.DescribeBlock): void {
  block.hooks.forEach(takeDoneAsJasmine);
  for (const child of block.children) {
    if (child.type === "test") takeDoneAsJasmine(child);
    else adaptToJasmine(child);
  }
}

/** Under Jasmine `done` has `fail`, and a function that takes it may be async too. */
function takeDoneAsJasmine(step: Circus.TestEntry | Circus.Hook): void {
  const body = step.fn as (this: unknown, done: unknown) => unknown;
  if (body.length === 0) return;
  step.fn = function (this: unknown, done: (reason?: unknown) => void): void {
    const fail = (reason: unknown): void => done(reason || new Error("Failed"));
    const finish = Object.assign((reason?: unknown) => done(reason), { fail });
    Promise.resolve(body.call(this, finish)).catch(fail);
  } as Circus.TestFn;
}
