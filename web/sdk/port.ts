// The page's end of the protocol whose other end is wasm/browser/port.go.
import { failure, messageOf } from "./failure";
import type { HostMethods, Methods } from "./types.gen";

export interface Frame {
  /** "fatal" says that the runtime could not start or has died. */
  kind: "call" | "cancel" | "result" | "failure" | "fatal" | "handle";
  id: number;
  method?: string;
  /** JSON. */
  body?: string;
  bytes?: ArrayBuffer;
  /** A remembered folder, whose workspace's id is in `method`. */
  handle?: FileSystemDirectoryHandle;
}

export type Handlers = {
  [Name in keyof HostMethods]: (
    params: HostMethods[Name]["params"],
    signal: AbortSignal,
  ) => HostMethods[Name]["result"] | Promise<HostMethods[Name]["result"]>;
};

interface Waiter {
  resolve(value: never): void;
  reject(error: Error): void;
}

export class Port {
  /** The folders that the runtime has shared, by workspace id. */
  readonly handles: Map<string | undefined, FileSystemDirectoryHandle | undefined> = new Map();
  /** Called as the port ends, for whatever reason. */
  onEnd: (() => void) | undefined;
  #port: MessagePort;
  #handlers: Handlers;
  #lastId: number = 0;
  #waiting: Map<number, Waiter> = new Map();
  #serving: Map<number, AbortController> = new Map();
  #ended: Error | undefined;

  constructor(port: MessagePort, handlers: Handlers, onEvent: (event: { type: string }) => void) {
    this.#port = port;
    this.#handlers = handlers;
    port.onmessage = ({ data: frame }: MessageEvent<Frame | string>): void => {
      // Events are most of the traffic, and Go makes a string faster than an object.
      if (typeof frame === "string") {
        onEvent(JSON.parse(frame));
        return;
      }
      const body = JSON.parse(frame.body || "null");
      if (frame.kind === "handle") this.handles.set(frame.method, frame.handle);
      else if (frame.kind === "call") void this.#serve(frame, body);
      else if (frame.kind === "cancel") this.#serving.get(frame.id)?.abort();
      else if (frame.kind === "result") this.#waiting.get(frame.id)?.resolve((frame.bytes ?? body) as never);
      else if (frame.kind === "fatal") this.end(failure(body.code, body.message, body.hint));
      else this.#waiting.get(frame.id)?.reject(failure(body.code, body.message, body.hint));
    };
  }

  /** Ending the signal asks the runtime to stop; the call still gets its answer. */
  async call<Name extends keyof Methods | "create" | "end">(
    method: Name,
    params?: Name extends keyof Methods ? Methods[Name]["params"] : unknown,
    { signal, bytes }: { signal?: AbortSignal; bytes?: ArrayBuffer } = {},
  ): Promise<Name extends keyof Methods ? Methods[Name]["result"] : unknown> {
    if (this.#ended) throw this.#ended;
    const id = ++this.#lastId;
    const cancel = (): void => this.#send({ kind: "cancel", id });
    this.#send({ kind: "call", id, method, body: JSON.stringify(params ?? {}), bytes });
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise<never>((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    } finally {
      this.#waiting.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** Whether a call awaits its answer. */
  get busy(): boolean {
    return this.#waiting.size > 0;
  }

  get ended(): boolean {
    return this.#ended !== undefined;
  }

  /** Fails every open call and every later one. */
  end(reason: Error): void {
    this.#ended ??= reason;
    for (const waiter of this.#waiting.values()) waiter.reject(reason);
    for (const request of this.#serving.values()) request.abort();
    this.#port.close();
    this.onEnd?.();
  }

  async #serve({ id, method }: Frame, params: unknown): Promise<void> {
    const request = new AbortController();
    this.#serving.set(id, request);
    try {
      const result = await this.#handlers[method as keyof Handlers](params as never, request.signal);
      this.#send({ kind: "result", id, body: JSON.stringify(result) ?? "null" });
    } catch (thrown) {
      this.#send({ kind: "failure", id, body: JSON.stringify({ message: messageOf(thrown) }) });
    } finally {
      this.#serving.delete(id);
    }
  }

  #send(frame: Frame): void {
    this.#port.postMessage(frame, frame.bytes ? [frame.bytes] : []);
  }
}
