// Node's event loop on a Worker's: ticks, immediates and timers, and a count of what would keep Node alive, since a
// Worker does not say when it has nothing left to do.
import { createTimers, type Timers } from "./builtins/timers";

type Task = () => void;

const bodyReaders: string[] = ["text", "json", "arrayBuffer", "bytes", "blob", "formData"];
const later = globalThis.setTimeout.bind(globalThis);

export class EventLoop {
  /** These stay real when a test fakes the global ones. */
  readonly timers: Timers = createTimers(this);
  /** Wraps a callback when it is scheduled. `AsyncLocalStorage` carries its stores that way. */
  carry: (task: Task) => Task = (task) => task;
  #uncaught: (error: unknown, rejected: boolean, promise?: Promise<unknown>) => void;
  /** The promises and timers that are waited for. */
  #held: Set<unknown> = new Set();
  #waiting: Task[] = [];
  #ticks: Task[] = [];
  /** The tasks in their order, of which `#taken` have run. */
  #tasks: Task[] = [];
  #taken: number = 0;
  /** A message starts a task without the 4 ms that a browser adds to nested timers. */
  #channel: MessageChannel = new MessageChannel();

  constructor(uncaught: (error: unknown, rejected: boolean, promise?: Promise<unknown>) => void) {
    this.#uncaught = uncaught;
    this.#channel.port1.onmessage = () => this.#take();
    addEventListener("error", (event) => {
      event.preventDefault();
      uncaught(event.error ?? event.message, false);
    });
    addEventListener("unhandledrejection", (event) => {
      event.preventDefault();
      uncaught(event.reason, true, event.promise);
    });
    this.#watch(globalThis, ["fetch"]);
    this.#watch(WebAssembly, ["compile", "instantiate", "compileStreaming", "instantiateStreaming"]);
    for (const { prototype } of [Blob, Request, Response]) this.#watch(prototype, bodyReaders);
    if (crypto.subtle) this.#watch(SubtleCrypto.prototype, Object.keys(SubtleCrypto.prototype));
  }

  /** Says whether the loop waits for something. */
  count(thing: unknown, counts: boolean): void {
    if (counts) this.#held.add(thing);
    else if (this.#held.delete(thing) && this.#held.size === 0) for (const wake of this.#waiting.splice(0)) wake();
  }

  async hold<Value>(work: Promise<Value>): Promise<Value> {
    this.count(work, true);
    try {
      return await work;
    } finally {
      this.count(work, false);
    }
  }

  /** Runs a task of its own, after the promises and ticks that are due. The loop does not wait for it. */
  post(task: Task): void {
    this.#tasks.push(task);
    this.#channel.port2.postMessage(0);
  }

  /** As in Node, a tick runs when the callback that asked for it returns, or else once no promise is left to run. */
  nextTick(task: Task): void {
    if (this.#ticks.push(this.carry(task)) > 1) return;
    this.count(this.#ticks, true);
    this.post(() => {});
  }

  /** Runs the ticks now, ahead of any promise, as Node does after a callback and after a CommonJS program. */
  runTicks(): void {
    while (this.#ticks.length > 0) for (const tick of this.#ticks.splice(0)) this.#guarded(tick);
    this.count(this.#ticks, false);
  }

  /** Resolves when nothing is held, or with false after the limit. */
  async drained(limitMs: number = Number.POSITIVE_INFINITY): Promise<boolean> {
    let late = false;
    const limit = new Promise<void>((resolve) => {
      if (Number.isFinite(limitMs)) later(resolve, limitMs);
    }).then(() => {
      late = true;
    });
    // A rejection is reported a task late, and what hears it may start more.
    for (let quiet = 0; quiet < 2 && !late; quiet = this.#held.size === 0 ? quiet + 1 : 0) {
      if (this.#held.size > 0) await Promise.race([limit, new Promise<void>((wake) => this.#waiting.push(wake))]);
      await new Promise((resolve) => later(resolve, 1));
    }
    return this.#held.size === 0;
  }

  #take(): void {
    // The promises that these ticks settle come before the task, and so do the ticks that those ask for.
    if (this.#ticks.length > 0) {
      this.runTicks();
      this.#channel.port2.postMessage(0);
      return;
    }
    const task = this.#tasks[this.#taken++];
    if (this.#taken * 2 > this.#tasks.length) {
      this.#tasks.splice(0, this.#taken);
      this.#taken = 0;
    }
    this.#guarded(task);
    this.runTicks();
  }

  #guarded(task: Task): void {
    try {
      task();
    } catch (error) {
      this.#uncaught(error, false);
    }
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
}
