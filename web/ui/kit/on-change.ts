import type { ReadonlySignal } from "@preact/signals";

/** Calls `listener` after each change. A signal's own `subscribe` also calls it at once. */
export function onChange<T>(source: ReadonlySignal<T>, listener: (value: T) => unknown): () => void {
  let listening = false;
  const stop = source.subscribe((value) => listening && listener(value));
  listening = true;
  return stop;
}
