// Vitest's `expect` and `vi`, put together from the packages that Vitest itself uses.
import {
  ASYMMETRIC_MATCHERS_OBJECT,
  addCustomEqualityTesters,
  customMatchers,
  GLOBAL_EXPECT,
  getState,
  JestAsymmetricMatchers,
  JestChaiExpect,
  JestExtend,
  setState,
} from "@vitest/expect";
import { clearAllMocks, fn, isMockFunction, resetAllMocks, restoreAllMocks, spyOn } from "@vitest/spy";
import * as chai from "chai";
import { lacks, without } from "./lacking";

const SNAPSHOTS =
  "matchSnapshot toMatchSnapshot toMatchInlineSnapshot toMatchFileSnapshot toThrowErrorMatchingSnapshot toThrowErrorMatchingInlineSnapshot";

export interface Expectations {
  expect: object;
  /** Starts a test. The result throws if the test made other than the assertions that it announced. */
  count(): () => void;
}

export function createExpect(): Expectations {
  for (const plugin of [JestExtend, JestChaiExpect, JestAsymmetricMatchers]) chai.use(plugin);
  for (const name of SNAPSHOTS.split(" ")) {
    chai.Assertion.addMethod(name, () => {
      throw lacks(name);
    });
  }
  let made = 0;
  let wanted: number | "some" | undefined;
  const expect = (value: unknown, message?: string): unknown => {
    made++;
    return chai.expect(value, message);
  };
  const extend = (matchers: object): void =>
    (chai.expect as unknown as { extend(to: object, matchers: object): void }).extend(expect, matchers);
  Object.assign(expect, chai.expect, Reflect.get(globalThis, ASYMMETRIC_MATCHERS_OBJECT), {
    extend,
    getState: (): object => getState(expect as never),
    setState: (state: object): void => setState(state, expect as never),
    addEqualityTesters: addCustomEqualityTesters,
    assertions: (count: number): void => {
      wanted = count;
    },
    hasAssertions: (): void => {
      wanted = "some";
    },
    unreachable: (message = "This should not be reached."): never => chai.assert.fail(message),
  });
  Reflect.set(globalThis, GLOBAL_EXPECT, expect);
  setState({ assertionCalls: 0 }, expect as never);
  extend(customMatchers);
  return {
    expect: without(expect, "expect.", "soft poll addSnapshotSerializer"),
    count() {
      made = 0;
      wanted = undefined;
      return () => {
        if (wanted === "some" ? made === 0 : wanted !== undefined && wanted !== made) {
          throw new Error(`Expected ${wanted} assertions, but ${made} were made.`);
        }
      };
    },
  };
}

export function createVi(): object {
  const vi = {
    fn,
    spyOn,
    isMockFunction,
    clearAllMocks,
    resetAllMocks,
    restoreAllMocks,
    mocked: (value: unknown) => value,
  };
  return new Proxy(vi, {
    get(target, key) {
      if (typeof key === "symbol" || key in target || key === "then") return Reflect.get(target, key);
      throw lacks(`vi.${key}`);
    },
  });
}
