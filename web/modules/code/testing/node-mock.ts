// The functions and methods of node:test's `mock`.
import { checkOptions, without } from "./lacking";

type Callable = (...args: unknown[]) => unknown;

export interface Mocks {
  reset(): void;
}

export function createMocks(): Mocks {
  const restorers: (() => void)[] = [];

  function mocked(original: Callable, implementation: Callable, putBack?: () => void): Callable {
    let calls: object[] = [];
    const once = new Map<number, Callable>();
    const record = (args: unknown[], self: unknown, target: unknown, run: (body: Callable) => unknown): unknown => {
      const body = once.get(calls.length) ?? implementation;
      once.delete(calls.length);
      let result: unknown;
      let error: unknown;
      try {
        result = run(body);
        return result;
      } catch (thrown) {
        error = thrown;
        throw thrown;
      } finally {
        calls.push({ arguments: args, error, result, stack: new Error(), target, this: target ? result : self });
      }
    };
    const mock = {
      get calls(): object[] {
        return [...calls];
      },
      callCount: (): number => calls.length,
      resetCalls: (): void => {
        calls = [];
      },
      mockImplementation: (next: Callable): void => {
        implementation = next;
      },
      mockImplementationOnce: (next: Callable, call: number = calls.length): void => void once.set(call, next),
      restore: (): void => {
        implementation = original;
        putBack?.();
      },
    };
    restorers.push(mock.restore);
    return new Proxy(original, {
      apply: (_, self, args) => record(args, self, undefined, (body) => body.apply(self, args)),
      construct: (_, args, as) =>
        record(args, undefined, original, (body) => Reflect.construct(body, args, as)) as object,
      get: (target, key) => (key === "mock" ? mock : Reflect.get(target, key)),
    });
  }

  function functionsIn(args: unknown[]): Callable[] {
    checkOptions(args.find((arg) => typeof arg === "object") ?? {}, "");
    return args.filter((arg) => typeof arg === "function") as Callable[];
  }

  function restoreAll(): void {
    for (const restore of restorers.toReversed()) restore();
  }

  const mocks = {
    fn(...args: unknown[]): Callable {
      const [original = (): void => {}, implementation = original] = functionsIn(args);
      return mocked(original, implementation);
    },
    method(object: Record<string, unknown>, name: string, ...args: unknown[]): Callable {
      const original = object[name] as Callable;
      if (typeof original !== "function") throw new TypeError(`mock.method: ${name} is not a method.`);
      const own = Object.getOwnPropertyDescriptor(object, name);
      const value = mocked(original, functionsIn(args)[0] ?? original, () =>
        own ? Object.defineProperty(object, name, own) : delete object[name],
      );
      Object.defineProperty(object, name, { value, configurable: true, writable: true });
      return value;
    },
    restoreAll,
    reset(): void {
      restoreAll();
      restorers.length = 0;
    },
  };
  return without(mocks, "mock.", "timers module getter setter property");
}
