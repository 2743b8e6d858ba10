// A lent file or folder, as a node of Emscripten's file system.
import { errno, type Node } from "./emscripten";

export interface Entry extends Node {
  /** Whether `contents` holds the file. */
  loaded?: boolean;
  /** The size of a file that is not loaded, once it is known. */
  size?: number;
  /** Whether each child is a folder, once this folder is listed. */
  listing?: Map<string, boolean>;
  removed?: boolean;
}

const errnoOfCode: Record<string, number> = {
  denied: errno.EACCES,
  needs_approval: errno.EACCES,
  not_found: errno.ENOENT,
  conflict: errno.EEXIST,
  too_large: errno.EFBIG,
  invalid_arguments: errno.EINVAL,
};

export function errnoOf({ code }: { code: string }): number {
  return errnoOfCode[code] ?? errno.EIO;
}

export function pathOf(node: Node, ...below: string[]): string {
  return node.parent === node ? node.mount.opts.scheme + below.join("/") : pathOf(node.parent, node.name, ...below);
}

export function dataOf(file: Node): { data: string } {
  return { data: new Uint8Array(file.contents?.subarray(0, file.usedBytes) ?? []).toBase64() };
}

export function fill(file: Entry, contents: Uint8Array): void {
  Object.assign(file, { contents, usedBytes: contents.length, loaded: true });
}
