// node:timers and node:timers/promises.
import type { EventLoop } from "../loop";
import { aborted, type Callable, checkFunction } from "./errors";
import { keepNames } from "./names";

export interface Timers {
  setTimeout(callback: Callback, delay?: number, ...values: unknown[]): Timeout;
  setInterval(callback: Callback, delay?: number, ...values: unknown[]): Timeout;
  setImmediate(callback: Callback, ...values: unknown[]): Immediate;
  clearTimeout(timer: unknown): void;
  clearInterval(timer: unknown): void;
  clearImmediate(timer: unknown): void;
}

export type Callback = (...values: never[]) => unknown;
type Options = { signal?: AbortSignal; ref?: boolean };

const later = globalThis.setTimeout.bind(globalThis);
const cancel = globalThis.clearTimeout.bind(globalThis);
const now = performance.now.bind(performance);
/** The timers that have been asked for their number, by which they may be cleared. */
const numbered: Map<string, Timeout> = new Map();
let lastNumber: number = 0;

abstract class Scheduled {
  #loop: EventLoop;
  #counted: boolean = true;
  #pending: boolean = false;

  constructor(loop: EventLoop) {
    this.#loop = loop;
  }

  ref(): this {
    this.#counted = true;
    return this.setPending(this.#pending);
  }

  unref(): this {
    this.#counted = false;
    return this.setPending(this.#pending);
  }

  hasRef(): boolean {
    return this.#counted;
  }

  protected setPending(pending: boolean): this {
    this.#pending = pending;
    this.#loop.count(this, pending && this.#counted);
    return this;
  }

  abstract close(): this;

  [Symbol.dispose](): void {
    this.close();
  }
}

export class Immediate extends Scheduled {
  _destroyed: boolean = false;

  constructor(loop: EventLoop, callback: Callable, values: unknown[]) {
    super(loop);
    const task = loop.carry(() => callback.apply(this, values));
    this.setPending(true);
    loop.post(() => {
      if (this._destroyed) return;
      this.close();
      task();
    });
  }

  close(): this {
    this._destroyed = true;
    return this.setPending(false);
  }
}

export class Timeout extends Scheduled {
  _destroyed: boolean = false;
  _idleTimeout: number;
  _repeat: number | null;
  #loop: EventLoop;
  #task: () => void;
  #number: number = ++lastNumber;
  #armed: ReturnType<typeof later> | undefined;
  #closed: boolean = false;

  constructor(loop: EventLoop, callback: Callable, delay: unknown, values: unknown[], repeats: boolean) {
    super(loop);
    const ms = Number(delay);
    this._idleTimeout = ms >= 1 && ms < 2 ** 31 ? ms : 1;
    this._repeat = repeats ? this._idleTimeout : null;
    this.#loop = loop;
    this.#task = loop.carry(() => callback.apply(this, values));
    this.refresh();
  }

  refresh(): this {
    if (this.#closed) return this;
    cancel(this.#armed);
    const due = now() + this._idleTimeout;
    const fire = (): void => {
      if (this.#armed !== armed) return;
      // The browser's clock is coarse, and a test that times a wait expects all of it.
      for (const most = now() + 1; now() < Math.min(due, most); );
      if (this._repeat === null) this.#stop();
      else this.refresh();
      this.#task();
    };
    const armed = later(() => this.#loop.post(fire), this._idleTimeout);
    this.#armed = armed;
    this._destroyed = false;
    return this.setPending(true);
  }

  close(): this {
    this.#closed = true;
    return this.#stop();
  }

  [Symbol.toPrimitive](): number {
    if (!this._destroyed) numbered.set(String(this.#number), this);
    return this.#number;
  }

  #stop(): this {
    cancel(this.#armed);
    this.#armed = undefined;
    this._destroyed = true;
    numbered.delete(String(this.#number));
    return this.setPending(false);
  }
}

keepNames({ Immediate, Timeout });

export function createTimers(loop: EventLoop): Timers {
  const checked = (callback: unknown): Callable => {
    checkFunction("callback", callback);
    return callback;
  };
  const clear = (timer: unknown): void =>
    void (
      timer instanceof Timeout ? timer : typeof timer === "object" ? undefined : numbered.get(String(timer))
    )?.close();
  const timers: Timers = {
    setTimeout: (callback, delay, ...values) => new Timeout(loop, checked(callback), delay, values, false),
    setInterval: (callback, delay, ...values) => new Timeout(loop, checked(callback), delay, values, true),
    setImmediate: (callback, ...values) => new Immediate(loop, checked(callback), values),
    clearTimeout: (timer) => clear(timer),
    clearInterval: (timer) => clear(timer),
    clearImmediate: (timer) => void (timer instanceof Immediate && timer.close()),
  };
  // Their callback comes first, so promisify has to be told.
  const promised = timerPromises(timers);
  for (const name of ["setTimeout", "setImmediate"] as const) {
    Object.defineProperty(timers[name], Symbol.for("nodejs.util.promisify.custom"), { value: promised[name] });
  }
  return timers;
}

export function timerPromises(timers: Timers): Record<string, unknown> {
  const wait = (start: (end: () => void) => Scheduled, value: unknown, options: Options = {}): Promise<unknown> =>
    new Promise((resolve, reject) => {
      const { signal, ref = true } = options;
      if (signal?.aborted) throw aborted(signal);
      const abort = (): void => {
        timer.close();
        reject(aborted(signal as AbortSignal));
      };
      const timer = start(() => {
        signal?.removeEventListener("abort", abort);
        resolve(value);
      });
      if (!ref) timer.unref();
      signal?.addEventListener("abort", abort, { once: true });
    });
  const setTimeout = (delay?: number, value?: unknown, options?: Options): Promise<unknown> =>
    wait((end) => timers.setTimeout(end, delay), value, options);
  const setImmediate = (value?: unknown, options?: Options): Promise<unknown> =>
    wait((end) => timers.setImmediate(end), value, options);
  return {
    setTimeout,
    setImmediate,
    async *setInterval(delay?: number, value?: unknown, options?: Options): AsyncGenerator<unknown> {
      for (;;) yield await setTimeout(delay, value, options);
    },
    scheduler: {
      wait: (delay?: number, options?: Options) => setTimeout(delay, undefined, options),
      yield: () => setImmediate(),
    },
  };
}
