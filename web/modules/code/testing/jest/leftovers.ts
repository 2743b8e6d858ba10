// What a test file's timers and promises do once its tests have ended.
import type { Node } from "../../runtime/node";
import { awaitLeftovers } from "../leftovers";
import type { Parts } from "./jest-object";
import type { Results } from "./results";
import type { Settings } from "./settings";

/** A worker is ended soon after its last file. */
const workerMs: number = 200;

/** A rejection that the last tests left unhandled ends Jest's process, and a browser tells of it a task late. */
export async function hearLastRejections({ process, loop }: Node, results: Results): Promise<void> {
  const fail = (reason: unknown): void => results.error(reason);
  process.on("unhandledRejection", fail).on("uncaughtException", () => {});
  for (let turn = 0; turn < 2; turn++) await new Promise((resolve) => loop.timers.setTimeout(resolve, 1));
  process.off("unhandledRejection", fail);
}

/** In Jest's own process, a late error, log or `require` fails the run. In a worker's it does not. */
export async function hearLeftovers(
  node: Node,
  file: string,
  kind: Settings["leftovers"],
  results: Results,
  parts: Parts,
): Promise<void> {
  let heard = kind === "dropped";
  const late = (error: unknown): void => {
    if (heard) return;
    heard = true;
    const reason = `This came after its tests, and fails Jest whenever that uses no workers: ${error}`;
    if (kind === "run") results.error(error);
    else node.report({ type: "notRun", file, reason });
  };
  const { log, info, warn, error, debug } = console;
  const plain = { log, info, warn, error, debug };
  const logged = (): void => late(new Error("Cannot log after tests are done. Did you forget to wait for something?"));
  for (const name of Object.keys(plain)) Reflect.set(console, name, logged);
  parts.onLoad = () => late(new ReferenceError("A file is loaded after the Jest environment has been torn down."));
  node.process.on("unhandledRejection", late).on("uncaughtException", late);
  if (kind === "run") await awaitLeftovers(node, file);
  else if (kind === "may run") await node.loop.drained(workerMs);
  heard = true;
  Object.assign(console, plain);
}
