// node:test in a program that run_js runs. As under plain `node`, its tests run and are printed.
import type { Node } from "../../runtime/node";
import { failureOf } from "../failure";
import { Harness } from "./harness";
import type { Test } from "./tree";

export interface PrintedTests {
  module: object;
  /** Waits for the tests, prints their counts, and sets the exit code. */
  finish(): Promise<void>;
}

export function printedTests(node: Node, file: string): PrintedTests {
  const { process } = node;
  const counts = { pass: 0, fail: 0, skipped: 0 };
  const print = (text: string): void => void process.stdout.write(`${text}\n`);
  const printFailure = (name: string, error: unknown, declared?: Error): void => {
    const { message, stack = "" } = failureOf(error, declared);
    print(`✖ ${name}\n${[message.replace(/^/gm, "  "), ...stack.split("\n").slice(0, 3)].join("\n").trimEnd()}`);
    process.exitCode = 1;
  };
  const ended = ({ kind, titles, failure, failedInside, skipped, todo, declared }: Test): void => {
    const name = titles.join(" > ");
    const status = skipped || todo ? "skipped" : failure ? "fail" : "pass";
    if (kind === "suite" && (status !== "fail" || failedInside)) return;
    counts[status]++;
    if (status === "fail") printFailure(name, failure?.error, declared);
    else print(`${status === "pass" ? "✔" : "﹣"} ${name}`);
  };
  const harness = new Harness(node, { file, filter: {}, ended });
  const stray = (error: unknown): void => void (harness.blame(error) || printFailure("(outside a test)", error));
  process.on("uncaughtException", stray).on("unhandledRejection", stray);
  return {
    module: harness.module,
    async finish(): Promise<void> {
      await harness.finish();
      await node.loop.drained();
      await harness.finish();
      if (harness.root.failure) printFailure("(a hook of the file)", harness.root.failure.error);
      print(`ℹ pass ${counts.pass}, fail ${counts.fail}, skipped ${counts.skipped}`);
    },
  };
}
