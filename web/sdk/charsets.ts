// Legacy text encodings. A browser can only decode them.
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";

const multibyte: string[] = ["gbk", "gb18030", "big5", "euc-jp", "iso-2022-jp", "shift_jis", "euc-kr"];

export function decode(label: string, bytes: Uint8Array): string {
  return new TextDecoder(label, { fatal: true }).decode(bytes);
}

export function encode(label: string, text: string): Uint8Array {
  const name = new TextDecoder(label).encoding;
  return (multibyte.includes(name) ? createMultibyteEncoder(name) : createSinglebyteEncoder(name))(text);
}
