// Words what the guard and the storage refuse as Node's errors.
import type { Refusal } from "./mirror";

/** Each code of Node with its number and words. */
const faults = {
  EPERM: [-1, "operation not permitted"],
  ENOENT: [-2, "no such file or directory"],
  EIO: [-5, "i/o error"],
  ENOMEM: [-12, "not enough memory"],
  EACCES: [-13, "permission denied"],
  EINVAL: [-22, "invalid argument"],
  EFBIG: [-27, "file too large"],
} as const;

const codes: Record<string, keyof typeof faults> = {
  not_found: "ENOENT",
  denied: "EACCES",
  needs_approval: "EACCES",
  too_large: "EFBIG",
  invalid_arguments: "EINVAL",
  no_memory: "ENOMEM",
  no_links: "EPERM",
};

const syscalls: Record<string, string> = {
  readFile: "open",
  writeFile: "open",
  appendFile: "open",
  truncate: "open",
  readdir: "scandir",
};

/** Marks an error as one that Node's own code made, which a runner with contexts of its own must tell apart. */
export const madeByNode: symbol = Symbol.for("tabkeel.madeByNode");

export function nodeError(refusal: Refusal, method: string, path: unknown): Error {
  const code = codes[refusal.code] ?? "EIO";
  const [[errno, words], syscall] = [faults[code], syscalls[method] ?? method.toLowerCase()];
  // Node's words alone would hide which rule or limit it was.
  const detail = code === "ENOENT" ? "" : ` (${refusal.message})`;
  const error = new Error(`${code}: ${words}, ${syscall} '${path}'${detail}`);
  return Object.assign(error, { errno, code, syscall, path: String(path) });
}
