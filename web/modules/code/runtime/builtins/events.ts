// node:events. The package is Node 14's class, which the stream package shares; this adds what came later.
import type { EventEmitter as Emitter } from "node:events";
import { aborted, type Callable, invalidType } from "./errors";
import { keepNames } from "./names";

type Source = Emitter | EventTarget;
type Options = { signal?: AbortSignal; close?: string[] };
type Capturing = Emitter & { [capture]?: boolean; [rejection]?: Callable };

const Packaged: typeof Emitter = require("events/");

/** The package's constructor drops its options. This one has the same prototype, so `instanceof` holds for both. */
export const EventEmitter = function EventEmitter(this: Capturing, options?: { captureRejections?: boolean }): void {
  Reflect.apply(Packaged, this, []);
  if (options?.captureRejections || events.captureRejections) this[capture] = true;
} as unknown as typeof Emitter;
const events: { captureRejections: boolean } = EventEmitter;
Object.defineProperties(EventEmitter, Object.getOwnPropertyDescriptors({ ...Packaged }));
Object.defineProperty(EventEmitter, "defaultMaxListeners", {
  ...Object.getOwnPropertyDescriptor(Packaged, "defaultMaxListeners"),
});
Object.assign(EventEmitter, { prototype: Packaged.prototype, EventEmitter });
keepNames({ EventEmitter });

Object.defineProperty(Packaged.prototype, "constructor", { value: EventEmitter });

const errorMonitor: unique symbol = Symbol("events.errorMonitor");
const rejection: unique symbol = Symbol.for("nodejs.rejection");
const capture: unique symbol = Symbol("kCapture");
const { emit } = EventEmitter.prototype;

/** Returns what stops listening. */
function listen(source: Source, name: string | symbol, listener: Callable): () => void {
  if ("on" in source && typeof source.on === "function") {
    source.on(name, listener);
    return () => source.removeListener(name, listener);
  }
  if (!("addEventListener" in source)) throw invalidType("emitter", "an instance of EventEmitter", source);
  source.addEventListener(String(name), listener);
  return () => source.removeEventListener(String(name), listener);
}

function on(
  source: Source,
  name: string | symbol,
  { signal, close = [] }: Options = {},
): AsyncIterableIterator<unknown> {
  if (signal?.aborted) throw aborted(signal);
  const heard: unknown[][] = [];
  const waiting: PromiseWithResolvers<IteratorResult<unknown>>[] = [];
  let ending: { error?: unknown } | undefined;
  const hand = (): void => {
    while (waiting.length > 0 && (heard.length > 0 || ending)) {
      const next = waiting.shift();
      if (heard.length > 0) next?.resolve({ value: heard.shift(), done: false });
      else if (ending && "error" in ending) {
        next?.reject(ending.error);
        ending = {};
      } else next?.resolve({ value: undefined, done: true });
    }
  };
  const end = (how: { error?: unknown }): void => {
    for (const stop of stops) stop();
    ending ??= how;
    hand();
  };
  const stops = [
    listen(source, name, (...values) => {
      heard.push(values);
      hand();
    }),
    ...close.map((last) => listen(source, last, () => end({}))),
  ];
  if (name !== "error" && "on" in source) stops.push(listen(source, "error", (error) => end({ error })));
  if (signal) stops.push(listen(signal, "abort", () => end({ error: aborted(signal) })));
  return {
    next() {
      const next = Promise.withResolvers<IteratorResult<unknown>>();
      waiting.push(next);
      hand();
      return next.promise;
    },
    async return() {
      end({});
      return { value: undefined, done: true };
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

function once(source: Source, name: string | symbol, { signal }: Options = {}): Promise<unknown> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw aborted(signal);
    const end = (settle: (value: unknown) => void, value: unknown): void => {
      for (const stop of stops) stop();
      settle(value);
    };
    const stops = [listen(source, name, (...values) => end(resolve, values))];
    if (name !== "error" && "on" in source) stops.push(listen(source, "error", (error) => end(reject, error)));
    if (signal) stops.push(listen(signal, "abort", () => end(reject, aborted(signal))));
  });
}

function emitCapturing(emitter: Capturing, name: string | symbol, values: unknown[]): boolean {
  const listeners = emitter.rawListeners(name);
  const fail = (error: unknown): unknown =>
    emitter[rejection] ? emitter[rejection](error, name, ...values) : emitter.emit("error", error);
  for (const listener of listeners) {
    const result = listener.apply(emitter, values);
    if (typeof result?.then === "function") result.then(undefined, (error: unknown) => process.nextTick(fail, error));
  }
  return listeners.length > 0;
}

Object.assign(EventEmitter.prototype, {
  emit(this: Capturing, name: string | symbol, ...values: unknown[]): boolean {
    if (name === "error") emit.call(this, errorMonitor, ...values);
    return this[capture] && name !== "error" ? emitCapturing(this, name, values) : emit.call(this, name, ...values);
  },
});

Object.assign(EventEmitter, {
  on,
  once,
  errorMonitor,
  captureRejections: false,
  captureRejectionSymbol: rejection,
  usingDomains: false,
  getEventListeners: (emitter: Emitter, name: string) => emitter.listeners(name),
  getMaxListeners: (source: Source) => ("getMaxListeners" in source ? source.getMaxListeners() : 10),
  setMaxListeners(most: number = 10, ...sources: Source[]): void {
    if (sources.length === 0) EventEmitter.defaultMaxListeners = most;
    // An EventTarget of the browser never warns.
    for (const source of sources) if ("setMaxListeners" in source) source.setMaxListeners(most);
  },
  addAbortListener(signal: AbortSignal, listener: Callable): Disposable {
    if (signal.aborted) queueMicrotask(() => listener());
    return { [Symbol.dispose]: listen(signal, "abort", listener) };
  },
});
