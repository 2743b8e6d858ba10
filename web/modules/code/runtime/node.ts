// The small Node that the sandbox is, as a driver sees it.
/// <reference types="node" />
import type { Limits } from "./builtins/limits";
import type { Loader, Rules } from "./loader/rules";
import type { EventLoop } from "./loop";

export type Fs = typeof import("node:fs");

/**
 * The default export of a driver's bundle. What it takes, returns and reports must be cloneable. The launch ends when
 * it settles, and before that at `process.exit()` or at an uncaught error that no listener of `process` hears.
 */
export type Driver<Input = never, Result = unknown> = (node: Node, input: Input) => Promise<Result>;

export interface Node {
  /**
   * "/" is the workspace. The callback and promise forms wait for what the mirror lacks. A synchronous call for it is
   * a miss: it throws, even from `existsSync`, and outside `settled` the page starts the whole launch again.
   */
  fs: Fs;
  process: NodeJS.Process;
  loop: EventLoop;
  /**
   * Runs `work`, fetches what it missed, and runs it again until it misses nothing. `work` is synchronous and has no
   * side effects. It may catch a miss and go on, to gather more in one round, but must then remember nothing.
   * Calls that are open together share their requests.
   *
   * With `ahead`, the files may never be needed, so nobody is asked and nothing is refused: a file that is not plainly
   * allowed gives `work` EACCES, and stays a miss for everyone else.
   */
  settled<Value>(work: () => Value, options?: { ahead?: boolean }): Promise<Value>;
  /** Whether an error is a miss. Code that catches errors of `fs` and remembers the outcome throws these on. */
  isMiss(error: unknown): boolean;
  /** One of Node's modules, named with or without "node:", or undefined if Node has none of that name. */
  builtin(name: string): unknown;
  /** What the program asked for that the sandbox cannot do, such as `fetch` or `spawn`, even if it caught the error. */
  limits: Limits;
  loader(rules: Rules): Loader;
  /** The exports of another bundle of the drivers' table, such as a DOM. It is evaluated once. */
  shipped<Exports>(name: string): Promise<Exports>;
  /** Adds to the outcome's `reports` at once, so that it outlives a crash or an endless loop. */
  report(event: unknown): void;
  /** In a kept launch, the files and folders that the driver has looked at and that have changed since its last call. */
  changed: string[];
}
