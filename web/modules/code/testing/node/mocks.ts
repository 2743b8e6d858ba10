// The `mock` of node:test.
import { invalidValue } from "../../runtime/builtins/errors";
import type { Harness } from "./harness";
import { MockTimers } from "./mock-timers";
import type { ModuleMock } from "./module-mocks";

type Callable = (...values: unknown[]) => unknown;
type Options = { times?: number; getter?: boolean; setter?: boolean };

export interface Mocks {
  reset(): void;
}

const functionsIn = (values: unknown[]): Callable[] =>
  values.filter((value) => typeof value === "function") as Callable[];
const optionsIn = (values: unknown[]): Options => values.find((value) => typeof value === "object") ?? {};

function descriptorOf(owner: object | null, name: PropertyKey): PropertyDescriptor | undefined {
  return owner
    ? (Object.getOwnPropertyDescriptor(owner, name) ?? descriptorOf(Object.getPrototypeOf(owner), name))
    : undefined;
}

/** Without `putBack`, restoring makes the mock act as the original. */
function mockFunction(original: Callable, first: Callable, times?: number, putBack?: () => void): Callable {
  let implementation = first;
  let calls: object[] = [];
  const once = new Map<number, Callable>();
  const record = (values: unknown[], self: unknown, target: unknown, run: (body: Callable) => unknown): unknown => {
    const body = once.get(calls.length) ?? implementation;
    once.delete(calls.length);
    if (calls.length + 1 === times) mock.restore();
    let result: unknown;
    let error: unknown;
    try {
      result = run(body);
      return result;
    } catch (thrown) {
      error = thrown;
      throw thrown;
    } finally {
      const call = { arguments: values, error, result, stack: new Error(), target, this: target ? result : self };
      calls.push(Object.setPrototypeOf(call, null));
    }
  };
  const mock = {
    get calls(): object[] {
      return [...calls];
    },
    callCount: (): number => calls.length,
    resetCalls(): void {
      calls = [];
    },
    mockImplementation(next: Callable): void {
      implementation = next;
    },
    mockImplementationOnce: (next: Callable, call: number = calls.length): void => void once.set(call, next),
    restore(): void {
      if (putBack) putBack();
      else implementation = original;
    },
  };
  return new Proxy(original, {
    apply: (_, self, values) => record(values, self, undefined, (body) => body.apply(self, values)),
    construct: (_, values, as) =>
      record(values, undefined, original, (body) => Reflect.construct(body, values, as)) as object,
    get: (target, key) => (key === "mock" ? mock : Reflect.get(target, key)),
  });
}

function mockProperty(owner: Record<string, unknown>, name: string, given: unknown[]): object {
  const descriptor = Object.getOwnPropertyDescriptor(owner, name);
  if (!descriptor) throw invalidValue("propertyName", name, "is not a property of the object");
  let current = given.length > 0 ? given[0] : owner[name];
  let accesses: object[] = [];
  const once = new Map<number, unknown>();
  const access = (type: string, usual: unknown): unknown => {
    const value = once.has(accesses.length) ? once.get(accesses.length) : usual;
    once.delete(accesses.length);
    accesses.push({ type, value, stack: new Error() });
    return value;
  };
  const mock = {
    get accesses(): object[] {
      return [...accesses];
    },
    accessCount: (): number => accesses.length,
    resetAccesses(): void {
      accesses = [];
    },
    mockImplementation(value: unknown): void {
      if (!descriptor.writable) throw invalidValue("propertyName", name, "cannot be set");
      current = access("set", value);
    },
    mockImplementationOnce: (value: unknown, at: number = accesses.length): void => void once.set(at, value),
    restore: (): void => void Object.defineProperty(owner, name, descriptor),
  };
  Object.defineProperty(owner, name, { get: () => access("get", current), set: mock.mockImplementation });
  return new Proxy(owner, { get: (target, key) => (key === "mock" ? mock : Reflect.get(target, key)) });
}

export function createMocks({ node, setup }: Harness): Mocks {
  const restorers: (() => void)[] = [];
  const tracked = <Mock extends object>(mock: Mock): Mock => {
    restorers.push(Object(mock).mock.restore);
    return mock;
  };
  const method = (owner: object, name: string, rest: unknown[], preset?: Options): Callable => {
    const { times, getter, setter } = { ...optionsIn(rest), ...preset };
    const descriptor = descriptorOf(owner, name);
    const part = getter ? "get" : setter ? "set" : "value";
    const original = descriptor?.[part];
    if (typeof original !== "function") throw invalidValue("methodName", original, "must be a method");
    const putBack = (): void => void Object.defineProperty(owner, name, descriptor as PropertyDescriptor);
    const mock = mockFunction(original, functionsIn(rest)[0] ?? original, times, putBack);
    Object.defineProperty(owner, name, { ...descriptor, [part]: mock });
    return tracked(mock);
  };
  const mocks = {
    timers: new MockTimers(node),
    fn(...values: unknown[]): Callable {
      // biome-ignore lint/complexity/useArrowFunction: a mock may be called with `new`.
      const [original = function (): void {}, implementation = original] = functionsIn(values);
      return tracked(mockFunction(original, implementation, optionsIn(values).times));
    },
    method: (owner: object, name: string, ...rest: unknown[]) => method(owner, name, rest),
    getter: (owner: object, name: string, ...rest: unknown[]) => method(owner, name, rest, { getter: true }),
    setter: (owner: object, name: string, ...rest: unknown[]) => method(owner, name, rest, { setter: true }),
    property: (owner: Record<string, unknown>, name: string, ...value: unknown[]) =>
      tracked(mockProperty(owner, name, value)),
    // Node has it only with --experimental-test-module-mocks.
    module:
      setup.modules &&
      ((specifier: string | URL, options?: ModuleMock): object => {
        const restore = setup.modules?.add(String(specifier), options) as () => void;
        restorers.push(restore);
        return { restore };
      }),
    restoreAll(): void {
      for (const restore of restorers) restore();
    },
    reset(): void {
      mocks.restoreAll();
      mocks.timers.reset();
      restorers.length = 0;
    },
  };
  return mocks;
}
