// node:buffer. The package lacks base64url, and its UTF-8 is slow and mends bad bytes otherwise than Node's.
import { type Callable, invalidType } from "./errors";
import { lacking } from "./limits";
import { keepNames } from "./names";

const packaged: typeof import("node:buffer") = require("buffer/");
export const Buffer: BufferConstructor = packaged.Buffer;
keepNames({ Buffer });
// Packages take this mark for a sign that Buffer is not Node's, and some then refuse to load.
Reflect.deleteProperty(Buffer, "TYPED_ARRAY_SUPPORT");

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();
const isURLSafe = (encoding: unknown): boolean =>
  typeof encoding === "string" && encoding.toLowerCase() === "base64url";
const isUTF8 = (encoding: unknown): boolean => encoding === undefined || encoding === "utf8" || encoding === "utf-8";

function wrap(
  owner: object,
  name: string,
  around: (original: Callable, self: Buffer, values: unknown[]) => unknown,
): void {
  const methods = owner as Record<string, Callable>;
  const original = methods[name];
  methods[name] = function (this: unknown, ...values: unknown[]): unknown {
    return around(original, this as Buffer, values);
  };
}

// The package's base64 already reads both alphabets. The first argument is data, but for isEncoding.
const readingBoth = (original: Callable, self: Buffer, values: unknown[]): unknown =>
  original.apply(
    self,
    values.map((value, at) => (at > 0 && isURLSafe(value) ? "base64" : value)),
  );
for (const name of ["from", "byteLength"]) wrap(Buffer, name, readingBoth);
for (const name of ["write", "fill", "indexOf", "lastIndexOf"]) wrap(Buffer.prototype, name, readingBoth);
wrap(Buffer, "isEncoding", (original, _, [name]) => isURLSafe(name) || original(name));
wrap(Buffer, "from", (original, _, values) => {
  const [value, encoding] = values;
  if (typeof value === "string" && isUTF8(encoding)) return original(encoder.encode(value).buffer);
  if (typeof value === "string" || (typeof value === "object" && value !== null)) return original(...values);
  const expected = "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
  const error = invalidType("first", expected, value);
  throw Object.assign(error, { message: error.message.replace('"first"', "first") });
});
wrap(Buffer.prototype, "toString", (original, self, [encoding, ...range]) => {
  if (isUTF8(encoding) && range.length === 0) return decoder.decode(self);
  if (!isURLSafe(encoding)) return original.call(self, encoding, ...range);
  return String(original.call(self, "base64", ...range))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
});
for (const encoding of ["utf8", "latin1", "ascii", "hex", "base64", "base64url", "ucs2"] as const) {
  Object.assign(Buffer.prototype, {
    [`${encoding}Slice`](this: Buffer, start?: number, end?: number): string {
      return this.toString(encoding, start, end);
    },
    [`${encoding}Write`](this: Buffer, text: string, at: number = 0, most: number = this.length - at): number {
      return this.write(text, at, most, encoding);
    },
  });
}
Buffer.copyBytesFrom = (view, start = 0, length = view.length) =>
  Buffer.from(bytesOf(view.subarray(start, start + length)));

/** Text is encoded, and any other data is viewed without a copy. */
export function bytesOf(data: unknown, encoding?: string, name: string = "data"): Buffer<ArrayBuffer> {
  if (typeof data === "string") return Buffer.from(data, encoding as BufferEncoding);
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return Buffer.from(data);
  throw invalidType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

const kStringMaxLength: number = 2 ** 29 - 24;

export const buffer: object = {
  ...packaged,
  ...lacking("buffer", "resolveObjectURL"),
  Blob,
  File,
  atob: atob.bind(globalThis),
  btoa: btoa.bind(globalThis),
  kStringMaxLength,
  constants: { MAX_LENGTH: packaged.kMaxLength, MAX_STRING_LENGTH: kStringMaxLength },
  isAscii: (data: unknown) => bytesOf(data).every((byte) => byte < 128),
  isUtf8: (data: unknown) => Buffer.from(bytesOf(data).toString()).equals(bytesOf(data)),
  transcode: (data: unknown, from: BufferEncoding, to: BufferEncoding) => Buffer.from(bytesOf(data).toString(from), to),
};
