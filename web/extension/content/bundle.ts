// What the two content scripts share: where the service worker finds them, and how it aborts a call.

const KEY: symbol = Symbol.for("tabkeel.content.1");
const running: Map<string, AbortController> = new Map();

export async function abortable(call: string, work: (signal: AbortSignal) => Promise<string>): Promise<string> {
  const stop = new AbortController();
  running.set(call, stop);
  return work(stop.signal).finally(() => running.delete(call));
}

/** A script that is injected twice keeps its first state, and so its refs. */
export function publish(create: () => object): void {
  if (KEY in globalThis) return;
  const abort = (call: string): void => running.get(call)?.abort();
  Object.defineProperty(globalThis, KEY, { value: Object.freeze({ ...create(), abort }) });
}
