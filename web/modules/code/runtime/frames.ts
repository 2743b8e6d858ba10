// Carries the stores of `AsyncLocalStorage` to the code that a call leads to. A browser shows nothing of an `await`, so
// the compiler marks each one. That takes time, and is done only for a program that has been seen to set a store.
import { awaitMarks } from "../compile/unit";
import type { Callable } from "./builtins/errors";
import type { EventLoop } from "./loop";

export type Frame = ReadonlyMap<object, unknown>;

const { then } = Promise.prototype;
const resolve = Promise.resolve.bind(Promise);
const settled: Promise<void> = resolve();

/** Undefined after an `await` without a mark, as a test runner's are. All such code shares one frame. */
let current: Frame | undefined;
let shared: Frame = new Map();

export const frame = (): Frame => current ?? shared;

export function replaceFrame(next: Frame): void {
  if (current) current = next;
  else shared = next;
}

export function inFrame<Value>(inner: Frame, work: () => Value): Value {
  const outer = current;
  current = inner;
  try {
    return work();
  } finally {
    current = outer;
  }
}

export function bind(work: Callable): Callable {
  const bound = frame();
  return function (this: unknown, ...values: unknown[]): unknown {
    return inFrame(bound, () => work.apply(this, values));
  };
}

/** The engine runs a promise's reactions in a row, so the next to be added has this frame, and is not delayed. */
function resumeAfter(promise: Promise<unknown>): Promise<unknown> {
  const kept = frame();
  const resume = (): void => {
    current = kept;
    then.call(settled, () => {
      current = undefined;
    });
  };
  then.call(promise, resume, resume);
  return promise;
}

function value(awaited: unknown): Promise<unknown> {
  // A thenable's own `then` is called in a job too.
  if ("then" in Object(awaited) && (awaited as object).constructor !== Promise) resumeAfter(settled);
  return resumeAfter(resolve(awaited));
}

/** Marks the waits of a `for await` or a `yield*`. */
function each(source: AsyncIterable<unknown> & Iterable<unknown>): object {
  const isAsync = Boolean(source[Symbol.asyncIterator]);
  const iterator = isAsync ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
  const unwrapped = ({ value, done }: IteratorResult<unknown>): Promise<unknown> =>
    resolve(value).then((value) => ({ value, done }));
  const marked = (name: string, step: Callable | undefined = Reflect.get(iterator, name)): Callable | undefined =>
    step &&
    ((...values) => {
      // A generator waits once before its `finally`.
      if (isAsync && name === "return") resumeAfter(settled);
      const result = step.apply(iterator, values);
      return value(isAsync ? result : unwrapped(result as IteratorResult<unknown>));
    });
  const steps = ["next", "return", "throw"].map((name) => [name, marked(name)]);
  return { [Symbol.asyncIterator]: () => Object.fromEntries(steps) };
}

export function carryFrames(loop: Pick<EventLoop, "carry">): void {
  const carried = <Given>(task: Given): Given =>
    typeof task === "function" ? (bind(task as Callable) as Given) : task;
  const { queueMicrotask } = globalThis;
  loop.carry = bind;
  globalThis.queueMicrotask = (task) => queueMicrotask(carried(task));
  // biome-ignore lint/suspicious/noThenProperty: it is the promises' own.
  Promise.prototype.then = function (this: Promise<unknown>, fulfilled, rejected) {
    return then.call(this, carried(fulfilled), carried(rejected));
  } as typeof then;
  Object.defineProperty(globalThis, awaitMarks, { value: { value, each } });
}
