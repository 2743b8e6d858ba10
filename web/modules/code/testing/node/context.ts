// The `t` that a test, a suite or a hook is given.
import { createMocks, type Mocks } from "./mocks";
import type { Test } from "./tree";

type Assertion = (...values: unknown[]) => unknown;
type Plan = { expected: number; wait: boolean | number; met: PromiseWithResolvers<void> };

export function createContext(test: Test): object {
  const { harness } = test;
  const { setTimeout, clearTimeout } = harness.timers;
  const basics = {
    name: test.name,
    fullName: test.titles.join(" > ") || test.name,
    filePath: harness.setup.file,
    signal: test.aborter.signal,
  };
  if (test.kind === "suite" && test.parent) return basics;
  let mocks: Mocks | undefined;
  let assert: object | undefined;
  let plan: Plan | undefined;
  let counted = 0;
  const count = (): void => {
    if (plan && ++counted === plan.expected) plan.met.resolve();
  };
  const context = {
    ...basics,
    ...harness.hookAdders(test),
    test: harness.declarer("test", test, count),
    get error(): unknown {
      return test.failure ? new Error(Object(test.failure.error).message, { cause: test.failure.error }) : null;
    },
    get passed(): boolean {
      return test.state === "closing" && !test.failure;
    },
    get mock(): Mocks {
      mocks ??= createMocks(harness);
      return mocks;
    },
    get assert(): object {
      if (assert) return assert;
      // As in Node, what is taken before `plan` is called does not count.
      const counts = plan !== undefined;
      const own = Object.entries(harness.node.builtin("assert") as object).filter(([name]) =>
        /^(?!strict$)[a-z]/.test(name),
      );
      const all = {
        ...Object.fromEntries(own),
        ...harness.snapshots.assertions(basics.fullName),
        ...harness.assertions,
      };
      const counting =
        (check: Assertion) =>
        (...values: unknown[]): unknown => {
          if (counts) count();
          return check.apply(context, values);
        };
      assert = Object.fromEntries(Object.entries<Assertion>(all).map(([name, check]) => [name, counting(check)]));
      return assert;
    },
    plan(expected: number, { wait = false }: { wait?: boolean | number } = {}): void {
      if (plan) throw new Error("cannot set plan more than once");
      plan = { expected, wait, met: Promise.withResolvers() };
    },
    diagnostic: (message: unknown): void => void harness.node.process.stdout.write(`${message}\n`),
    runOnly(only: unknown): void {
      test.runOnly = Boolean(only);
    },
    skip(): void {
      test.skipped = true;
    },
    todo(): void {
      test.todo = true;
    },
    waitFor: (condition: () => unknown, { interval = 50, timeout = 1000 } = {}): Promise<unknown> =>
      new Promise((resolve, reject) => {
        let cause: unknown;
        let next: unknown;
        const limit = setTimeout(() => {
          clearTimeout(next);
          reject(new Error("waitFor() timed out", { cause }));
        }, timeout);
        const poll = async (): Promise<void> => {
          try {
            resolve(await condition());
            clearTimeout(limit);
          } catch (error) {
            cause = error;
            if (!limit._destroyed) next = setTimeout(poll, interval);
          }
        };
        void poll();
      }),
  };
  if (test.options.plan) context.plan(test.options.plan);
  test.cleanUp = () => mocks?.reset();
  test.checkPlan = () => {
    if (!plan || counted === plan.expected) return undefined;
    const { expected, wait, met } = plan;
    const unmet = (): Error => new Error(`plan expected ${expected} assertions but received ${counted}`);
    if (wait === false) throw unmet();
    const limit = wait === true ? undefined : setTimeout(() => met.reject(unmet()), wait);
    return met.promise.finally(() => clearTimeout(limit));
  };
  return context;
}
