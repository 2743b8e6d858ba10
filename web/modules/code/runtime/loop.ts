// Counts what would keep Node alive, since a Worker does not say when it has nothing left to do.

type Callback = (...values: unknown[]) => void;

export interface Timer {
  ref(): Timer;
  unref(): Timer;
  hasRef(): boolean;
  refresh(): Timer;
  [Symbol.toPrimitive](): number;
}

export interface Timers {
  setTimeout(callback: Callback, delay?: number, ...values: unknown[]): Timer;
  setInterval(callback: Callback, delay?: number, ...values: unknown[]): Timer;
  setImmediate(callback: Callback, ...values: unknown[]): Timer;
  clearTimeout(timer: unknown): void;
  clearInterval(timer: unknown): void;
  clearImmediate(timer: unknown): void;
}

const bodyReaders: string[] = ["text", "json", "arrayBuffer", "bytes", "blob"];
const { setTimeout: later, clearTimeout: cancel } = globalThis;

export class EventLoop {
  readonly timers: Timers;
  /** The promises and timers that are waited for. */
  #held: Set<unknown> = new Set();
  /** The browser's id for each of ours that has yet to fire. */
  #armed: Map<number, ReturnType<typeof setTimeout>> = new Map();
  #lastId: number = 0;

  constructor(uncaught: (error: unknown, rejected: boolean) => void) {
    const clear = (timer: unknown): void => this.#clear(Number(timer));
    this.timers = {
      setTimeout: (callback, delay, ...values) => this.#timer(() => callback(...values), delay, false),
      setInterval: (callback, delay, ...values) => this.#timer(() => callback(...values), delay, true),
      setImmediate: (callback, ...values) => this.#timer(() => callback(...values), 0, false),
      clearTimeout: clear,
      clearInterval: clear,
      clearImmediate: clear,
    };
    addEventListener("error", (event) => {
      event.preventDefault();
      uncaught(event.error ?? event.message, false);
    });
    addEventListener("unhandledrejection", (event) => {
      event.preventDefault();
      uncaught(event.reason, true);
    });
    this.#watch(globalThis, ["fetch"]);
    this.#watch(WebAssembly, ["compile", "instantiate"]);
    this.#watch(Blob.prototype, bodyReaders);
    this.#watch(Response.prototype, bodyReaders);
    if (crypto.subtle) this.#watch(SubtleCrypto.prototype, Object.keys(SubtleCrypto.prototype));
  }

  async hold<Value>(work: Promise<Value>): Promise<Value> {
    this.#held.add(work);
    try {
      return await work;
    } finally {
      this.#held.delete(work);
    }
  }

  /** Resolves when nothing is held, or with false after the limit. */
  async drained(limitMs: number = Number.POSITIVE_INFINITY): Promise<boolean> {
    // Counted in ticks, as the program may have replaced the clock. A rejection is reported a task late.
    const tickMs = 5;
    for (let quiet = 0, waited = 0; quiet < 2 && waited < limitMs; waited += tickMs) {
      await new Promise((resolve) => later(resolve, tickMs));
      quiet = this.#held.size === 0 ? quiet + 1 : 0;
    }
    return this.#held.size === 0;
  }

  #watch(owner: object, names: string[]): void {
    const methods = owner as Record<string, (...values: unknown[]) => Promise<unknown>>;
    const hold = this.hold.bind(this);
    for (const name of names.filter((name) => name in owner)) {
      const original = methods[name];
      methods[name] = function (this: unknown, ...values: unknown[]): Promise<unknown> {
        return hold(original.apply(this, values));
      };
    }
  }

  #clear(id: number): void {
    cancel(this.#armed.get(id));
    this.#armed.delete(id);
    this.#held.delete(id);
  }

  #timer(callback: () => void, delay: number | undefined, repeats: boolean): Timer {
    const id = ++this.#lastId;
    let counted = true;
    const count = (counts: boolean): Timer => {
      counted = counts;
      if (counted && this.#armed.has(id)) this.#held.add(id);
      else this.#held.delete(id);
      return timer;
    };
    const fire = (): void => {
      if (repeats) timer.refresh();
      else this.#clear(id);
      callback();
    };
    const timer: Timer = {
      ref: () => count(true),
      unref: () => count(false),
      hasRef: () => counted,
      refresh: () => {
        this.#clear(id);
        this.#armed.set(id, later(fire, delay));
        return count(counted);
      },
      [Symbol.toPrimitive]: () => id,
    };
    return timer.refresh();
  }
}
