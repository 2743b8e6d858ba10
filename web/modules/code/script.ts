// The driver of run_js: runs a program as `node` does, until nothing is left for it to wait for.
import { scriptAt } from "./commands";
import type { Driver } from "./runtime/node";
import type { PrintedTests } from "./testing/node/printed";

export interface Script {
  /** Absolute. With `code`, the name that the code goes by. */
  path: string;
  code?: string;
  args: string[];
}

const run: Driver<Script, void> = async (node, { path: named, code, args }) => {
  const path = await scriptAt(node, named);
  const { process, loop } = node;
  process.argv.push(path, ...args);
  let tests: PrintedTests | undefined;
  const testModule = (): object => {
    tests ??= (require("./testing/node/printed") as typeof import("./testing/node/printed")).printedTests(node, path);
    return tests.module;
  };
  const modules: Record<string, () => unknown> = { "node:test": testModule };
  for (const runner of ["vitest", "@jest/globals"]) {
    modules[runner] = () => {
      throw node.limits.met(`${runner} in run_js`, "Run the file with the test tool.");
    };
  }
  await node.loader({ preset: "script", modules, defaultJsx: "react-jsx" }).main(path, code);
  await (tests ? tests.finish() : loop.drained());
  if (process.emit("beforeExit", Number(process.exitCode ?? 0))) await loop.drained();
  process.emit("exit", Number(process.exitCode ?? 0));
};

export default run;
