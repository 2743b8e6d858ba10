import { type Signal, signal } from "@preact/signals";
import { onChange } from "../../ui/kit/on-change";

/** A signal that outlasts the page. It holds none of the user's work, so where storage is refused it is a plain one. */
export function remembered<T>(name: string, initial: T): Signal<T> {
  const key = `tabkeel-ide:${name}`;
  const kept = signal<T>(initial);
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "null");
    if (stored?.constructor === Object(initial).constructor) kept.value = stored;
  } catch {
    // See above.
  }
  onChange(kept, () => {
    try {
      localStorage.setItem(key, JSON.stringify(kept.value));
    } catch {
      // See above.
    }
  });
  return kept;
}
