// node:util/types. A value's kind is what a built-in method accepts, since a prototype or a tag can be borrowed.
type Check = (value: unknown) => boolean;

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
const tagged =
  (...tags: string[]): Check =>
  (value) =>
    tags.includes(tagOf(value));
const typedName = getter(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag);

function getter(owner: object, name: PropertyKey): () => unknown {
  return Object.getOwnPropertyDescriptor(owner, name)?.get as () => unknown;
}

function accepted(method: (...values: never[]) => unknown): Check {
  return (value) => {
    if (typeof value !== "object" || value === null) return false;
    // Throwing is slow, and most values are one of these.
    if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) return false;
    try {
      Reflect.apply(method, value, []);
      return true;
    } catch {
      return false;
    }
  };
}

const boxes = {
  isNumberObject: accepted(Number.prototype.valueOf),
  isStringObject: accepted(String.prototype.valueOf),
  isBooleanObject: accepted(Boolean.prototype.valueOf),
  isBigIntObject: accepted(BigInt.prototype.valueOf),
  isSymbolObject: accepted(Symbol.prototype.valueOf),
};
const typed = "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64".split(" ");

export const types: Record<string, Check> = {
  ...boxes,
  ...Object.fromEntries(typed.map((kind) => [`is${kind}Array`, (value) => typedName.call(value) === `${kind}Array`])),
  isBoxedPrimitive: (value) => Object.values(boxes).some((check) => check(value)),
  isTypedArray: (value) => typedName.call(value) !== undefined,
  isArrayBufferView: ArrayBuffer.isView,
  isDataView: (value) => ArrayBuffer.isView(value) && typedName.call(value) === undefined,
  isArrayBuffer: accepted(getter(ArrayBuffer.prototype, "byteLength")),
  isSharedArrayBuffer: tagged("SharedArrayBuffer"),
  isAnyArrayBuffer: (value) => types.isArrayBuffer(value) || types.isSharedArrayBuffer(value),
  isDate: accepted(Date.prototype.getTime),
  isRegExp: accepted(getter(RegExp.prototype, "source")),
  isMap: accepted(Map.prototype.has),
  isSet: accepted(Set.prototype.has),
  isWeakMap: accepted(WeakMap.prototype.has),
  isWeakSet: accepted(WeakSet.prototype.has),
  isPromise: (value) => value instanceof Promise,
  isNativeError: (value) => tagOf(value) === "Error" || (value instanceof Error && Symbol.toStringTag in value),
  isArgumentsObject: tagged("Arguments"),
  isAsyncFunction: tagged("AsyncFunction", "AsyncGeneratorFunction"),
  isGeneratorFunction: tagged("GeneratorFunction", "AsyncGeneratorFunction"),
  isGeneratorObject: tagged("Generator", "AsyncGenerator"),
  isMapIterator: tagged("Map Iterator"),
  isSetIterator: tagged("Set Iterator"),
  isModuleNamespaceObject: tagged("Module"),
  isCryptoKey: tagged("CryptoKey"),
  isKeyObject: tagged("KeyObject"),
  isExternal: () => false,
  // A browser does not tell.
  isProxy: () => false,
};
