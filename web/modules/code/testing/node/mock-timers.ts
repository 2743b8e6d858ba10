// `mock.timers`. Node moves the time first and then runs what is due, so a timer that is set meanwhile counts from
// the new time. Hence two clocks: one tells the time, and the other catches up with it.
import { type Clock, createClock } from "@sinonjs/fake-timers";
import { coded, invalidValue } from "../../runtime/builtins/errors";
import { type Callback, type Timers, timerPromises } from "../../runtime/builtins/timers";
import type { Node } from "../../runtime/node";

const supported: string[] = ["setTimeout", "setInterval", "setImmediate", "Date", "scheduler.wait"];

export class MockTimers {
  #node: Node;
  #clocks: { time: Clock; queue: Clock } | undefined;
  #restorers: (() => void)[] = [];
  /** When each pending timer is due. */
  #due: Map<unknown, number> = new Map();

  constructor(node: Node) {
    this.#node = node;
  }

  enable({ apis = supported, now = 0 }: { apis?: string[]; now?: number | Date } = {}): void {
    if (this.#clocks) throw coded(Error, "ERR_INVALID_STATE", "Invalid state: MockTimers is already enabled!");
    const unknown = apis.find((api) => !supported.includes(api));
    if (unknown) throw invalidValue("options.apis", unknown, `option ${unknown} is not supported`);
    this.#clocks = { time: createClock(Number(now)), queue: createClock(Number(now), Number.MAX_SAFE_INTEGER) };
    const fakes = this.#fakes();
    const promised = timerPromises(fakes);
    const [timers, promises] = ["timers", "timers/promises"].map((name) => this.#node.builtin(name) as object);
    for (const api of apis) {
      if (api === "Date") this.#replace(globalThis, api, this.#clocks.time.Date);
      else if (api === "scheduler.wait")
        this.#replace(Reflect.get(promises, "scheduler"), "wait", Object(promised.scheduler).wait);
      else {
        this.#replace(promises, api, promised[api]);
        Object.assign(fakes[api as keyof Timers], { [Symbol.for("nodejs.util.promisify.custom")]: promised[api] });
        for (const name of [api, api.replace("set", "clear")] as (keyof Timers)[]) {
          for (const owner of [globalThis, timers]) this.#replace(owner, name, fakes[name]);
        }
      }
    }
  }

  tick(ms: number = 1): void {
    const { time, queue } = this.#enabled();
    if (ms < 0) throw invalidValue("time", ms, "must be a positive integer");
    time.tick(ms);
    queue.tick(Math.max(0, time.now - queue.now));
  }

  setTime(now: number = 0): void {
    this.#enabled().time.setSystemTime(now);
  }

  runAll(): void {
    const { time } = this.#enabled();
    this.tick([...this.#due.values()].reduce((a, b) => Math.max(a, b), time.now) - time.now);
  }

  reset(): void {
    for (const restore of this.#restorers.splice(0).reverse()) restore();
    this.#due.clear();
    this.#clocks = undefined;
  }

  [Symbol.dispose](): void {
    this.reset();
  }

  #fakes(): Timers {
    const { time, queue } = this.#enabled();
    const schedule = (callback: Callback, delay: number, values: unknown[], repeats: boolean): never => {
      let armed: ReturnType<Clock["setTimeout"]>;
      const arm = (due: number): void => {
        this.#due.set(timer, due);
        armed = queue.setTimeout(() => {
          if (repeats) arm(due + Math.max(delay, 1));
          else this.#due.delete(timer);
          callback(...(values as never[]));
        }, due - queue.now);
      };
      const close = (): void => {
        this.#due.delete(timer);
        queue.clearTimeout(armed);
      };
      const timer = {
        ref: () => timer,
        unref: () => timer,
        refresh: () => timer,
        hasRef: () => true,
        close,
        [Symbol.dispose]: close,
      };
      arm(time.now + delay);
      return timer as never;
    };
    const clear = (timer: unknown): void => void (this.#due.has(timer) && Object(timer).close());
    return {
      setTimeout: (callback, delay, ...values) => schedule(callback, Number(delay) || 0, values, false),
      setInterval: (callback, delay, ...values) => schedule(callback, Number(delay) || 0, values, true),
      setImmediate: (callback, ...values) => schedule(callback, 0, values, false),
      clearTimeout: clear,
      clearInterval: clear,
      clearImmediate: clear,
    };
  }

  #replace(owner: object, name: string, fake: unknown): void {
    const real = Reflect.get(owner, name);
    this.#restorers.push(() => Reflect.set(owner, name, real));
    Reflect.set(owner, name, fake);
  }

  #enabled(): { time: Clock; queue: Clock } {
    if (this.#clocks) return this.#clocks;
    throw coded(
      Error,
      "ERR_INVALID_STATE",
      "Invalid state: You should enable MockTimers first by calling the .enable function",
    );
  }
}
