// Node's rules for deep equality, as `assert` and `util.isDeepStrictEqual` apply them.
import { bytesOf } from "./buffer";
import { types } from "./types";

/** With "partial", the second value need only be a part of the first. */
export type Strictness = "strict" | "loose" | "partial";

type Thing = Record<PropertyKey, unknown>;
type Same = (a: unknown, b: unknown) => boolean;

const isObject = (value: unknown): value is Thing => typeof value === "object" && value !== null;
const isEnumerable = (owner: object, key: PropertyKey): boolean =>
  Object.prototype.propertyIsEnumerable.call(owner, key);
const tagOf = (value: unknown): string => Object.prototype.toString.call(value);
const kinds: string[] = "isDate isRegExp isMap isSet isAnyArrayBuffer isBoxedPrimitive isWeakMap isWeakSet".split(" ");

function kindOf(value: object): string | undefined {
  if (Array.isArray(value)) return "array";
  if (ArrayBuffer.isView(value)) return "view";
  if (value instanceof Error) return "error";
  if (value instanceof URL) return "url";
  // Each check of a class's instance costs an exception.
  if (tagOf(value) === "[object Object]") return undefined;
  return kinds.find((kind) => types[kind](value));
}

export function isDeepEqual(actual: unknown, expected: unknown, strictness: Strictness): boolean {
  const loose = strictness === "loose";
  const partial = strictness === "partial";
  /** The pairs that are being compared further up, and so are taken to be equal. */
  const open = new Map<object, Set<object>>();

  function same(a: unknown, b: unknown): boolean {
    if (Object.is(a, b)) return true;
    // biome-ignore lint/suspicious/noDoubleEquals: deepEqual is loose by definition.
    if (!isObject(a) || !isObject(b)) return loose && !isObject(a) && !isObject(b) && a == b;
    if (strictness === "strict" && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    const kind = kindOf(a);
    if (tagOf(a) !== tagOf(b) || kind !== kindOf(b)) return false;
    const partners = open.get(a) ?? new Set();
    if (partners.has(b)) return true;
    open.set(a, partners.add(b));
    const equal = sameInside(kind, a, b) && sameProperties(kind, a, b);
    partners.delete(b);
    return equal;
  }

  function sameProperties(kind: string | undefined, a: Thing, b: Thing): boolean {
    const indexed = kind === "view" || (partial && kind === "array");
    const keysOf = (value: Thing): PropertyKey[] => [
      ...(indexed ? Object.keys(value).filter((key) => !/^\d+$/.test(key)) : Object.keys(value)),
      ...(loose ? [] : Object.getOwnPropertySymbols(value).filter((key) => isEnumerable(value, key))),
    ];
    const keys = keysOf(b);
    if (!partial && keys.length !== keysOf(a).length) return false;
    return keys.every((key) => isEnumerable(a, key) && same(a[key], b[key]));
  }

  function sameInside(kind: string | undefined, a: Thing, b: Thing): boolean {
    const sameAt = (...keys: string[]): boolean => keys.every((key) => same(a[key], b[key]));
    const list = (value: unknown): unknown[] => Array.from(value as unknown[]);
    switch (kind) {
      case "array":
        return partial ? inOrder(list(a), list(b), same) : a.length === b.length;
      case "view":
      case "isAnyArrayBuffer":
        if (partial) return inOrder([...bytesOf(a)], [...bytesOf(b)], Object.is);
        if (loose && tagOf(a).includes("Float")) return a.length === b.length && list(a).every((n, at) => n === b[at]);
        return bytesOf(a).equals(bytesOf(b));
      case "error": {
        const compared = ["message", "name", "cause", "errors"];
        if (partial) return sameAt(...compared.filter((key) => b[key] !== undefined && b[key] !== ""));
        return sameAt(...compared) && Object.hasOwn(a, "cause") === Object.hasOwn(b, "cause");
      }
      case "url":
        return sameAt("href");
      case "isDate":
        return Object.is(Date.prototype.getTime.call(a), Date.prototype.getTime.call(b));
      case "isRegExp":
        return sameAt("source", "flags", "lastIndex");
      case "isBoxedPrimitive":
        return Object.is(a.valueOf(), b.valueOf());
      case "isSet":
      case "isMap":
        return (partial || a.size === b.size) && sameEntries(a as never, b as never);
      case "isWeakMap":
      case "isWeakSet":
        return false;
      default:
        // Node keeps these in properties that it compares. A browser hides them.
        if (a instanceof Headers) return same(list(a), list(b));
        return !(a instanceof Blob) || sameAt("size", "type");
    }
  }

  /** Pairs each entry of `b` with one of `a`: by its key where that is there, and else by search. */
  function sameEntries(a: Map<unknown, unknown> | Set<unknown>, b: Map<unknown, unknown> | Set<unknown>): boolean {
    const left = new Map(a.entries());
    const unpaired = [...b.entries()].filter(([key, value]) => {
      const paired = left.has(key) && (a instanceof Set || same(left.get(key), value));
      return !(paired && left.delete(key));
    });
    return unpaired.every(([key, value]) => {
      if (!loose && !isObject(key)) return false;
      for (const [other, its] of left) {
        if (same(other, key) && (a instanceof Set || same(its, value))) return left.delete(other);
      }
      return false;
    });
  }

  return same(actual, expected);
}

function inOrder(whole: unknown[], part: unknown[], same: Same): boolean {
  let found = 0;
  for (const item of whole) if (found < part.length && same(item, part[found])) found++;
  return found === part.length;
}
