// node:async_hooks.
import { bind, type Frame, frame, inFrame, replaceFrame } from "../frames";
import type { Callable } from "./errors";
import { lacking } from "./limits";

let lastId: number = 1;

class AsyncResource {
  static bind = bind;
  #frame: Frame = frame();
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

/** `storing` is called before a store is set. */
export function createAsyncHooks(storing: () => void): object {
  class AsyncLocalStorage {
    static bind = bind;
    static snapshot = (): Callable => bind((work, ...values) => (work as Callable)(...values));
    /** A new key disowns the stores of every frame. */
    #key: object = {};

    getStore(): unknown {
      return frame().get(this.#key);
    }

    run(store: unknown, work: Callable, ...values: unknown[]): unknown {
      return inFrame(this.#with(store), () => work(...values));
    }

    exit(work: Callable, ...values: unknown[]): unknown {
      return this.run(undefined, work, ...values);
    }

    enterWith(store: unknown): void {
      replaceFrame(this.#with(store));
    }

    disable(): void {
      this.#key = {};
    }

    #with(store: unknown): Frame {
      storing();
      return new Map(frame()).set(this.#key, store);
    }
  }

  return {
    ...lacking("async_hooks", "executionAsyncResource executionAsyncId triggerAsyncId"),
    AsyncLocalStorage,
    AsyncResource,
    createHook: () => ({ ...lacking("async_hooks.createHook()", "enable"), disable(): void {} }),
  };
}
