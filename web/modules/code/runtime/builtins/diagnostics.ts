// node:diagnostics_channel.
import type { AsyncLocalStorage } from "node:async_hooks";
import { type Callable, checkFunction } from "./errors";

type Context = { result?: unknown; error?: unknown };
type Stage = (typeof stages)[number];

const stages = ["start", "end", "asyncStart", "asyncEnd", "error"] as const;
const channels: Map<string | symbol, Channel> = new Map();

class Channel {
  name: string | symbol;
  #subscribers: Callable[] = [];
  #stores: Map<AsyncLocalStorage<unknown>, Callable> = new Map();

  constructor(name: string | symbol) {
    this.name = name;
  }

  get hasSubscribers(): boolean {
    return this.#subscribers.length + this.#stores.size > 0;
  }

  subscribe(subscriber: unknown): void {
    checkFunction("subscription", subscriber);
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber: unknown): boolean {
    const at = this.#subscribers.indexOf(subscriber as Callable);
    if (at >= 0) this.#subscribers = this.#subscribers.toSpliced(at, 1);
    return at >= 0;
  }

  publish(message: unknown): void {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        process.nextTick(() => {
          throw error;
        });
      }
    }
  }

  bindStore(store: AsyncLocalStorage<unknown>, transform: Callable = (message) => message): void {
    this.#stores.set(store, transform);
  }

  unbindStore(store: AsyncLocalStorage<unknown>): boolean {
    return this.#stores.delete(store);
  }

  runStores(message: unknown, work: Callable, self?: unknown, ...values: unknown[]): unknown {
    let run = (): unknown => {
      this.publish(message);
      return work.apply(self, values);
    };
    for (const [store, transform] of this.#stores) run = store.run.bind(store, transform(message), run);
    return run();
  }
}

function channel(name: string | symbol): Channel {
  const found = channels.get(name) ?? new Channel(name);
  channels.set(name, found);
  return found;
}

function tracingChannel(name: string | Record<Stage, Channel>): object {
  const each = stages.map((stage) => [
    stage,
    typeof name === "string" ? channel(`tracing:${name}:${stage}`) : name[stage],
  ]);
  const of: Record<Stage, Channel> = Object.fromEntries(each);
  const failed = (context: Context, error: unknown): unknown => {
    of.error.publish(Object.assign(context, { error }));
    return error;
  };
  const traced = (context: Context, work: () => unknown): unknown =>
    of.start.runStores(context, () => {
      try {
        return work();
      } catch (error) {
        throw failed(context, error);
      } finally {
        of.end.publish(context);
      }
    });
  const resumed = (context: Context, work: () => unknown): unknown => {
    try {
      return of.asyncStart.runStores(context, work);
    } finally {
      of.asyncEnd.publish(context);
    }
  };
  const given = (handlers: Partial<Record<Stage, Callable>>): Stage[] => stages.filter((stage) => handlers[stage]);
  return {
    ...of,
    get hasSubscribers(): boolean {
      return stages.some((stage) => of[stage].hasSubscribers);
    },
    subscribe(handlers: Record<Stage, Callable>): void {
      for (const stage of given(handlers)) of[stage].subscribe(handlers[stage]);
    },
    unsubscribe: (handlers: Record<Stage, Callable>) =>
      given(handlers)
        .map((stage) => of[stage].unsubscribe(handlers[stage]))
        .every(Boolean),
    traceSync: (work: Callable, context: Context = {}, self?: unknown, ...values: unknown[]) =>
      traced(context, () => Object.assign(context, { result: work.apply(self, values) }).result),
    tracePromise: (work: Callable, context: Context = {}, self?: unknown, ...values: unknown[]) =>
      traced(context, () =>
        Promise.resolve(work.apply(self, values)).then(
          (result) => resumed(Object.assign(context, { result }), () => result),
          (error) => {
            failed(context, error);
            return resumed(context, () => Promise.reject(error));
          },
        ),
      ),
    traceCallback(
      work: Callable,
      at: number = -1,
      context: Context = {},
      self?: unknown,
      ...values: unknown[]
    ): unknown {
      const callback = values.at(at);
      checkFunction("callback", callback);
      const heard = (...outcome: unknown[]): unknown => {
        if (outcome[0]) failed(context, outcome[0]);
        else context.result = outcome[1];
        return resumed(context, () => callback(...outcome));
      };
      return traced(context, () => work.apply(self, values.with(at, heard)));
    },
  };
}

export const diagnostics: object = {
  Channel,
  channel,
  tracingChannel,
  hasSubscribers: (name: string) => channel(name).hasSubscribers,
  subscribe: (name: string, subscriber: unknown) => channel(name).subscribe(subscriber),
  unsubscribe: (name: string, subscriber: unknown) => channel(name).unsubscribe(subscriber),
};
