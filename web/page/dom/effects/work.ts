// Counts the timers and requests that an action sets off, and not those that the page runs anyway.
import { lendFrames } from "./frames";
import { INPUT_EVENTS, nextTask, tell, type View, type Work } from "./news";
import { standIn } from "./stand-in";

/** A longer timer hides a message or ends a session, and is not part of the page's answer. */
const SHORT_TIMER_MS = 1000;
/** Work that keeps starting more work is a loop. */
const MAX_DEPTH = 4;
/** A framework may draw first, and only then send its request. */
const REQUEST_LAG_MS = 100;

export class WorkCount {
  readonly #ended: AbortSignal;
  /** How many causes have just run: an input, or the end of counted work. */
  #causes: number = 0;
  #lastCause: number = Number.NEGATIVE_INFINITY;
  /** How many steps lie between the last cause and the input. */
  #depth: number = 0;

  constructor(ended: AbortSignal) {
    this.#ended = ended;
  }

  follow(view: View): void {
    const signal = this.#ended;
    for (const type of INPUT_EVENTS) view.addEventListener(type, () => this.#cause(0), { capture: true, signal });
    this.#timers(view, "setTimeout", "clearTimeout");
    if (document.hidden) lendFrames(view, signal);
    else this.#timers(view, "requestAnimationFrame", "cancelAnimationFrame");
    standIn(view, "fetch", signal, (fetch) => {
      const response = fetch();
      const end = this.#request();
      return end ? Promise.resolve(response).finally(end) : response;
    });
    for (const read of ["json", "text"]) {
      standIn(view.Response.prototype, read, signal, (body) => (body() as Promise<unknown>).finally(this.#request()));
    }
    standIn(view.XMLHttpRequest.prototype, "send", signal, (send, _, self) => {
      const request = self as XMLHttpRequest;
      send();
      const end = request.readyState !== request.DONE && this.#request();
      if (end) request.addEventListener("loadend", end, { once: true });
    });
  }

  #timers(view: View, set: string, clear: string): void {
    const open: Map<unknown, () => void> = new Map();
    const close = (id: unknown): void => {
      open.get(id)?.();
      open.delete(id);
    };
    standIn(view, set, this.#ended, (start, [callback, ...rest]) => {
      const counts = this.#causes > 0 && this.#depth < MAX_DEPTH && !(Number(rest[0]) > SHORT_TIMER_MS);
      if (!counts || typeof callback !== "function") return start();
      const run = (...args: unknown[]): void => {
        close(id);
        Reflect.apply(callback, view, args);
      };
      const id = start([run, ...rest]);
      open.set(id, this.#begin("timer"));
      return id;
    });
    standIn(view, clear, this.#ended, (stop, [id]) => {
      close(id);
      return stop();
    });
  }

  #request(): (() => void) | undefined {
    const caused = this.#causes > 0 || performance.now() - this.#lastCause < REQUEST_LAG_MS;
    return caused && this.#depth < 2 * MAX_DEPTH ? this.#begin("request") : undefined;
  }

  /** Gives the function that ends the work. */
  #begin(work: Work): () => void {
    const depth = this.#depth + 1;
    tell({ kind: "work", work, change: 1 });
    return () => {
      if (this.#ended.aborted) return;
      this.#cause(depth);
      tell({ kind: "work", work, change: -1 });
    };
  }

  /** A cause lasts two tasks, since a framework may put off its work by one. */
  async #cause(depth: number): Promise<void> {
    this.#depth = this.#causes++ > 0 ? Math.min(this.#depth, depth) : depth;
    await nextTask();
    await nextTask();
    this.#causes--;
    this.#lastCause = performance.now();
  }
}
