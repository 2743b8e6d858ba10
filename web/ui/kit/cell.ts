import { useLayoutEffect, useReducer } from "preact/hooks";

/** One value that views subscribe to. A change redraws only the views that read it. */
export class Cell<T> {
  #value: T;
  readonly #listeners = new Set<() => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set value(next: T) {
    if (Object.is(next, this.#value)) return;
    this.#value = next;
    for (const listener of [...this.#listeners]) listener();
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

/** Reads a cell, and redraws the component when it changes. */
export function useCell<T>(cell: Cell<T>): T {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const value = cell.value;
  useLayoutEffect(() => {
    if (!Object.is(value, cell.value)) redraw();
    return cell.subscribe(redraw);
  }, [cell]);
  return value;
}
