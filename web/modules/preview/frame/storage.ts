import type { Host } from "../protocol";

function inMemory(items: Record<string, string>, changed: () => void): Storage {
  const methods = {
    getItem: (key: string): string | null => items[key] ?? null,
    setItem(key: string, value: unknown): void {
      items[key] = String(value);
      changed();
    },
    removeItem(key: string): void {
      delete items[key];
      changed();
    },
    clear: (): void => Object.keys(items).forEach(methods.removeItem),
    key: (index: number): string | null => Object.keys(items)[index] ?? null,
    get length(): number {
      return Object.keys(items).length;
    },
  };
  return new Proxy(Object.setPrototypeOf(items, null), {
    get: (_, key: string) => Reflect.get(key in methods ? methods : items, key),
    set: (_, key: string, value) => methods.setItem(key, value) === undefined,
    deleteProperty: (_, key: string) => methods.removeItem(key) === undefined,
  });
}

/** Under an opaque origin, even reading `localStorage` or `document.cookie` throws. */
export function standInForStorage(json: string, send: Host["storage"]): void {
  const items: Record<string, string> = JSON.parse(json);
  const local = inMemory(items, () => send(JSON.stringify(items)));
  Object.defineProperty(window, "localStorage", { value: local });
  Object.defineProperty(window, "sessionStorage", { value: inMemory({}, () => {}) });
  Object.defineProperty(document, "cookie", { get: () => "", set: () => {} });
}
