// node:async_hooks. A store follows calls, ticks and timers. A browser shows nothing of an `await`, so after one the
// store is that of the `run` still pending, and with several of those side by side the sandbox says that it cannot tell.
import type { EventLoop } from "../loop";
import type { Callable } from "./errors";
import { lacking, limits } from "./limits";

type Run = { store: unknown; outer?: Run };
type Frame = Map<AsyncLocalStorage, Run>;

/** Undefined in a promise's callback. */
let frame: Frame | undefined;
const pending: Map<AsyncLocalStorage, Set<Run>> = new Map();

function inFrame<Value>(inner: Frame | undefined, work: () => Value): Value {
  const outer = frame;
  frame = inner;
  try {
    return work();
  } finally {
    frame = outer;
  }
}

/** The innermost of the pending runs, of which there are several only if they overlap. */
function innermost(storage: AsyncLocalStorage): Run[] {
  const runs = [...(pending.get(storage) ?? [])];
  const outers = new Set(runs.map((run) => run.outer));
  return runs.filter((run) => !outers.has(run));
}

function snapshot(): Frame {
  const known = [...pending.keys()].map((storage) => [storage, innermost(storage)] as const);
  const certain = known.filter(([, runs]) => runs.length === 1).map(([storage, [run]]) => [storage, run] as const);
  return new Map([...certain, ...(frame ?? [])]);
}

function bind(work: Callable): Callable {
  const bound = snapshot();
  return function (this: unknown, ...values: unknown[]): unknown {
    return inFrame(bound, () => work.apply(this, values));
  };
}

class AsyncLocalStorage {
  static bind = bind;
  static snapshot = (): Callable => bind((work, ...values) => (work as Callable)(...values));
  #entered: unknown;
  /** A run that began since the last promise's callback has not yet reached an `await` that this code could follow. */
  #fresh: Set<Run> = new Set();

  getStore(): unknown {
    const run = frame?.get(this);
    if (run) return run.store;
    const runs = innermost(this).filter((run) => !this.#fresh.has(run));
    if (runs.length > 1)
      throw limits.met("AsyncLocalStorage across an await while several runs overlap", "Run them in turn.");
    return runs.length > 0 ? runs[0].store : this.#entered;
  }

  run(store: unknown, work: Callable, ...values: unknown[]): unknown {
    const run: Run = { store, outer: frame?.get(this) ?? innermost(this).find((run) => !this.#fresh.has(run)) };
    const runs = pending.get(this) ?? new Set();
    this.#fresh.add(run);
    queueMicrotask(() => this.#fresh.delete(run));
    const result = inFrame(new Map(frame).set(this, run), () => work(...values));
    if (!(result instanceof Promise)) return result;
    pending.set(this, runs.add(run));
    return result.finally(() => runs.delete(run));
  }

  exit(work: Callable, ...values: unknown[]): unknown {
    return this.run(undefined, work, ...values);
  }

  enterWith(store: unknown): void {
    const run = frame?.get(this) ?? innermost(this)[0];
    if (run) run.store = store;
    else this.#entered = store;
  }

  disable(): void {
    this.#entered = undefined;
    frame?.delete(this);
    pending.delete(this);
  }
}

let lastId: number = 1;

class AsyncResource {
  static bind = bind;
  #frame: Frame = snapshot();
  #id: number = ++lastId;

  runInAsyncScope(work: Callable, self?: unknown, ...values: unknown[]): unknown {
    return inFrame(this.#frame, () => work.apply(self, values));
  }

  bind(work: Callable): Callable {
    return inFrame(this.#frame, () => bind(work));
  }

  emitDestroy(): this {
    return this;
  }

  asyncId(): number {
    return this.#id;
  }

  triggerAsyncId(): number {
    return 1;
  }
}

export function createAsyncHooks(loop: EventLoop): object {
  loop.carry = (task) => (frame || pending.size > 0 ? bind(task) : task);
  return {
    ...lacking("async_hooks", "executionAsyncResource executionAsyncId triggerAsyncId"),
    AsyncLocalStorage,
    AsyncResource,
    createHook: () => ({ ...lacking("async_hooks.createHook()", "enable"), disable(): void {} }),
  };
}
