// Joins a side panel to the offscreen document. Content scripts have their page's origin, so they hear none of it.
import { failure, type Outcome, outcomeOf, resultOf } from "../../platform/failure";
import * as rpc from "../../platform/rpc";

type Callable = (...args: unknown[]) => unknown;

interface End {
  offer(value: unknown): void;
  call(callee: number, args: unknown): Promise<Outcome<unknown>>;
  abort(signal: number): void;
}

const LOBBY = "tabkeel/host";
const PATIENCE_MS = 20_000;

/** Copies arrays and plain objects, and has `change` look at whatever else they hold. */
function walk(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => walk(item, change));
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return change(value);
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, walk(field, change)]));
}

/**
 * One end of a channel. Functions and abort signals cross as references, and the rest is cloned.
 * A reference is a Map, which no JSON from a model or a page can pose as.
 */
class Link {
  readonly #name: string;
  readonly #channel: BroadcastChannel;
  readonly #life: AbortController = new AbortController();
  readonly #functions: Callable[] = [];
  readonly #signals: Map<number, AbortController> = new Map();
  readonly #other: rpc.Remote<End>;
  readonly #offer: PromiseWithResolvers<unknown> = Promise.withResolvers();
  #lastId = 0;

  constructor(name: string) {
    this.#name = name;
    this.#channel = new BroadcastChannel(name);
    const own: End = {
      offer: (value) => this.#offer.resolve(this.#unpack(value)),
      call: (callee, args) => this.#answer(callee, args),
      abort: (signal) => this.#signals.get(signal)?.abort(),
    };
    this.#other = rpc.connect<End>(this.#channel, own, { closed: this.closed });
  }

  get closed(): AbortSignal {
    return this.#life.signal;
  }

  get offered(): Promise<unknown> {
    return this.#offer.promise;
  }

  offer(value: unknown): void {
    void this.#other.offer.asEvent(this.#pack(value));
  }

  /** Holds a lock for as long as this end lives. The browser frees it however the document ends. */
  hold(end: string): Promise<void> {
    return new Promise((held) => {
      void navigator.locks.request(`${this.#name}/${end}`, () => {
        held();
        return new Promise((free) => this.closed.addEventListener("abort", free));
      });
    });
  }

  closeAfter(end: string, reason: Error): void {
    void navigator.locks.request(`${this.#name}/${end}`, () => this.close(reason));
  }

  close(reason: Error): void {
    this.#channel.close();
    this.#life.abort(reason);
  }

  #pack(value: unknown, over: AbortSignal = this.closed): unknown {
    return walk(value, (leaf) => {
      if (typeof leaf === "function") return new Map([["function", this.#functions.push(leaf as Callable) - 1]]);
      if (!(leaf instanceof AbortSignal)) return leaf;
      const signal = ++this.#lastId;
      leaf.addEventListener("abort", () => this.#other.abort.asEvent(signal), { signal: over });
      return new Map([[leaf.aborted ? "aborted" : "signal", signal]]);
    });
  }

  #unpack(value: unknown, signals: number[] = []): unknown {
    return walk(value, (leaf) => {
      if (!(leaf instanceof Map)) return leaf;
      const [[kind, id]] = leaf as Map<string, number>;
      if (kind === "function") return (...args: unknown[]) => this.#call(id, args);
      if (kind === "aborted") return AbortSignal.abort();
      const controller = new AbortController();
      this.#signals.set(id, controller);
      signals.push(id);
      return controller.signal;
    });
  }

  async #call(callee: number, args: unknown[]): Promise<unknown> {
    const over = new AbortController();
    const outcome = await this.#other.call(callee, this.#pack(args, over.signal)).finally(() => over.abort());
    return this.#unpack(resultOf(outcome));
  }

  #answer(callee: number, args: unknown): Promise<Outcome<unknown>> {
    const signals: number[] = [];
    const unpacked = this.#unpack(args, signals) as unknown[];
    return outcomeOf(async () => this.#pack(await this.#functions[callee](...unpacked))).finally(() => {
      for (const signal of signals) this.#signals.delete(signal);
    });
  }
}

/** Offers a value to each panel that connects. `left` ends when that panel lets go or is closed. */
export function accept(offer: (left: AbortSignal) => unknown): void {
  new BroadcastChannel(LOBBY).onmessage = async ({ data: name }: MessageEvent<string>): Promise<void> => {
    const link = new Link(name);
    await link.hold("host");
    link.closeAfter("panel", failure("unavailable", "The side panel was closed.", ""));
    link.offer(offer(link.closed));
  };
}

export interface Connection<Offer> {
  offer: Offer;
  /** Ends on `close`, and when the offscreen document does. */
  closed: AbortSignal;
  close(): void;
}

export async function connect<Offer>(): Promise<Connection<Offer>> {
  const name = `${LOBBY}/${crypto.randomUUID()}`;
  const link = new Link(name);
  const gone = failure("unavailable", "The extension's background page has stopped.", "Try again.");
  await link.hold("panel");
  const lobby = new BroadcastChannel(LOBBY);
  lobby.postMessage(name);
  lobby.close();
  const offer = await Promise.race([link.offered, new Promise((silent) => setTimeout(silent, PATIENCE_MS))]);
  if (!offer) link.close(gone);
  link.closed.throwIfAborted();
  link.closeAfter("host", gone);
  const close = (): void => link.close(failure("unavailable", "The agent is closed.", "Create a new one."));
  return { offer: offer as Offer, closed: link.closed, close };
}
