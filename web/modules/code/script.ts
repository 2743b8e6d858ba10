// The driver of run_js: runs a program as `node` does, until nothing is left for it to wait for.
import type { Driver } from "./runtime/node";

export interface Script {
  /** Absolute. With `code`, the name that the code goes by. */
  path: string;
  code?: string;
  args: string[];
}

const run: Driver<Script, void> = async (node, { path, code, args }) => {
  const { process, loop } = node;
  process.argv.push(path, ...args);
  await node.loader({ preset: "script" }).main(path, code);
  await loop.drained();
  if (process.emit("beforeExit", Number(process.exitCode ?? 0))) await loop.drained();
  process.emit("exit", Number(process.exitCode ?? 0));
};

export default run;
