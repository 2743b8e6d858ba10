// What the page knows of files, and tells a sandbox's mirror. A path starts with "/", and a store is "/agent:".
import type { FileAnswer } from "../../../sdk/tasks";

export type Info = NonNullable<FileAnswer["info"]>;

export interface Problem {
  code: string;
  message: string;
}

/** `write` asks whether the path may be written. */
export type Op = "list" | "stat" | "read" | "write";

/** A question about a path without links. */
export type Key = `${Op}:${string}`;

/** The answer to a key. A read has the file's `info` too. */
export interface Fact {
  info?: Info;
  entries?: Info[];
  /** The guard keeps something out of the entries, so a name that they lack may be refused instead of missing. */
  hides?: boolean;
  data?: Uint8Array;
  version?: string;
  error?: Problem;
}

export type Facts = Map<Key, Fact>;

/** What a program does to a file. A write is the first `keep` bytes of the last one at that path, and then `data`. */
export type Change =
  | { op: "begin" | "mkdir" | "remove"; path: string }
  | { op: "move"; path: string; to: string }
  | { op: "write" | "extend"; path: string; keep: number; data: Uint8Array };

export const stores: string[] = ["agent:", "assets:"];

export function split(key: Key): [Op, string] {
  const at = key.indexOf(":");
  return [key.slice(0, at) as Op, key.slice(at + 1)];
}

export function child(folder: string, name: string): string {
  return folder === "/" ? `/${name}` : `${folder}/${name}`;
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}

export function within(path: string, folder: string): boolean {
  return path === folder || path.startsWith(child(folder, ""));
}

/** Where a link leads. */
export function targetOf({ real }: Info): string | undefined {
  return real && (real === "." ? "/" : child("/", real.replace(/^\//, "")));
}

/** The path as the tools spell it. */
export function toolPath(path: string): string {
  return path.replace(/^\/(agent|assets):\/?/, "$1://");
}
