// Turns the events of jest-circus into those of the `test` tool.
import type { Circus } from "@jest/types";
import type { Node } from "../../runtime/node";
import { failureIn, failureOf } from "../failure";
import { isWanted } from "../names";
import { type Report, reporterOf } from "../reporter";
import type { Failure } from "../runner";

type Entry = Circus.TestEntry | Circus.DescribeBlock;

export class Results {
  #report: Report;
  #file: string;
  #name: string | undefined;
  #state: Circus.State | undefined;
  /** How many errors each test had when it was reported. */
  #reported: Map<Circus.TestEntry, number> = new Map();

  constructor(node: Node, file: string, name: string | undefined) {
    this.#report = reporterOf(node);
    this.#file = file;
    this.#name = name;
  }

  hear(event: Circus.Event, state: Circus.State): void {
    this.#state = state;
    switch (event.name) {
      case "run_start":
        for (const test of testsIn(state.rootDescribeBlock))
          if (!isWanted(this.#name, titlesOf(test))) test.mode = "skip";
        break;
      case "test_fn_start":
        this.#start(event.test, event.test.timeout ?? state.testTimeout);
        break;
      case "hook_start":
        this.#start(state.currentlyRunningTest ?? event.hook.parent, event.hook.timeout ?? state.testTimeout);
        break;
      case "test_done":
        if (!mayBeRetried(event.test, state)) this.#settle(event.test);
    }
  }

  error(thrown: unknown, titles?: string[]): void {
    this.#report({ type: "error", file: this.#file, titles, failure: worded([thrown]) });
  }

  #start(entry: Entry, timeout: number): void {
    this.#report({ type: "start", file: this.#file, titles: titlesOf(entry), timeout });
  }

  #settle(test: Circus.TestEntry): void {
    const status = test.status !== "done" ? "skipped" : test.errors.length > 0 ? "failed" : "passed";
    const failure = status === "failed" ? worded(test.errors) : undefined;
    this.#reported.set(test, test.errors.length);
    this.#report({ type: "test", file: this.#file, titles: titlesOf(test), status, failure });
  }

  /** Reports the tests that were skipped or retried, and what went wrong outside any. */
  finish(): void {
    const state = this.#state as Circus.State;
    const tests = testsIn(state.rootDescribeBlock);
    for (const test of tests) {
      if (!this.#reported.has(test)) this.#settle(test);
      else if (this.#reported.get(test) === 0 && test.errors.length > 0) this.error(test.errors[0], titlesOf(test));
    }
    for (const error of state.unhandledErrors) this.error(error);
    if (tests.length + state.unhandledErrors.length === 0)
      this.error("Your test suite must contain at least one test.");
  }
}

function mayBeRetried(test: Circus.TestEntry, state: Circus.State): boolean {
  for (let block: Circus.DescribeBlock | undefined = test.parent; block; block = block.parent) {
    if (state.describeRetryOptions.has(block)) return true;
  }
  return test.errors.length > 0 && Boolean(Reflect.get(globalThis, Symbol.for("RETRY_TIMES")));
}

function testsIn(entry: Entry): Circus.TestEntry[] {
  return entry.type === "test" ? [entry] : entry.children.flatMap(testsIn);
}

function titlesOf(entry: Entry): string[] {
  return entry.parent ? [...titlesOf(entry.parent), entry.name] : [];
}

/** Circus pairs what was thrown with an error made where the test was declared, and words some failures itself. */
function worded(errors: unknown[]): Failure {
  const failures = errors.map((entry) => {
    const [thrown, declared] = Array.isArray(entry) ? entry : [entry];
    const text = typeof thrown === "string" ? thrown : Object(thrown).stack ? undefined : Object(thrown).message;
    const failure = failureOf(thrown, declared);
    // toThrow puts the frames of the error that it caught into its message.
    if (typeof text !== "string") return { ...failure, message: failureIn(failure.message).message };
    const { message, stack } = failureIn(text);
    return { message, stack: stack || failure.stack };
  });
  return { message: [...new Set(failures.map(({ message }) => message))].join("\n"), stack: failures[0].stack };
}
