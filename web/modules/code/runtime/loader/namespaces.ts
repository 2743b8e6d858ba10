// What an import sees of something that is not a module of the same kind.

export type Namespace = Record<string, unknown>;

export const isObject = (value: unknown): value is Namespace => Object(value) === value;

export function emptyNamespace(): Namespace {
  return Object.create(null, { [Symbol.toStringTag]: { value: "Module" } });
}

/** An export that follows its variable, and that a spy or an assignment can replace. */
export function defineReplaceable(namespace: object, name: string, get: () => unknown): void {
  const open = { enumerable: true, configurable: true };
  const set = (value: unknown): unknown => Object.defineProperty(namespace, name, { ...open, value, writable: true });
  Object.defineProperty(namespace, name, { ...open, get, set });
}

/** Each property by name, as it is when it is read. */
export function namespaceOver(value: unknown, fallback: unknown): Namespace {
  const namespace = emptyNamespace();
  if (isObject(value))
    for (const name in value)
      Object.defineProperty(namespace, name, { enumerable: true, configurable: true, get: () => value[name] });
  return Object.defineProperty(namespace, "default", { enumerable: true, value: fallback });
}

export function defaultOf(exports: unknown): unknown {
  return isObject(exports) && exports.__esModule ? exports.default : exports;
}

/** Babel's view of what `require` gave. */
export function loweredView(exports: unknown): Namespace {
  if (!isObject(exports)) return { default: exports };
  if (exports.__esModule) return exports;
  if (Object.getOwnPropertyDescriptor(exports, "default")?.configurable === false)
    return { ...exports, default: exports };
  return new Proxy(exports, { get: (_, name) => (name === "default" ? exports : exports[name as string]) });
}

/** Vitest's view of a package's namespace, in which the default's properties are exports too. */
export function inlinedView(namespace: Namespace): Namespace {
  const outer = namespace.default;
  if (!isObject(outer)) return namespace;
  const [named, inner] =
    "__esModule" in outer ? [outer, "default" in outer ? outer.default : outer] : [namespace, outer];
  const get = (name: string): unknown =>
    name === "default" ? inner : name in named ? named[name] : Object(inner)[name];
  return new Proxy(named, {
    get: (_, name) => get(name as string),
    has: (_, name) => name === "default" || name in named || name in Object(inner),
  });
}
