// Collects the results of one test file. What fails outside any test is the runtime's to report.
import { diff } from "@vitest/utils/diff";
import { inspect } from "@vitest/utils/display";
import { takeNoted } from "./lacking";

export interface TestResult {
  name: string;
  status: "passed" | "failed" | "skipped";
  error?: { message: string; stack: string };
}

/** What was thrown, boxed because it may be undefined. */
export type Failure = { thrown: unknown } | undefined;

// Taken early, since a test may replace them.
const startTimer = globalThis.setTimeout.bind(globalThis);
const stopTimer = globalThis.clearTimeout.bind(globalThis);

export class Report {
  results: TestResult[] = [];
  #interrupt: ((thrown: unknown) => void) | undefined;

  constructor() {
    // An assertion in a callback would leave its test waiting for `done`.
    addEventListener("error", (event) => {
      if (!this.#interrupt) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.#interrupt(event.error ?? event.message);
    });
  }

  add(name: string, outcome: Failure, declared?: Error): void {
    const lacking = takeNoted();
    const failure = lacking ? { thrown: lacking } : outcome;
    if (!failure) return void this.results.push({ name, status: "passed" });
    // Where the error has no frame in the user's code, the test's own line is its place.
    const stack = [failure.thrown, declared].flatMap((error) => framesOf(error)).join("\n");
    this.results.push({ name, status: "failed", error: { message: explain(failure.thrown), stack } });
  }

  skip(name: string): void {
    this.results.push({ name, status: "skipped" });
  }

  /** Runs a test or a hook to its end, its timeout or an uncaught error. */
  async attempt(work: () => unknown, timeout: number, uncaught: "interrupt" | "report" = "report"): Promise<Failure> {
    const outer = this.#interrupt;
    const { promise, reject } = Promise.withResolvers<never>();
    const late = `Timed out after ${timeout} ms. A promise never settled, or the test needs a longer timeout option.`;
    const timer = timeout > 0 && timeout < 2 ** 31 ? startTimer(() => reject(new Error(late)), timeout) : undefined;
    if (uncaught === "interrupt") this.#interrupt = reject;
    try {
      await Promise.race([promise, work()]);
      return undefined;
    } catch (thrown) {
      return { thrown };
    } finally {
      this.#interrupt = outer;
      stopTimer(timer);
    }
  }
}

function framesOf(error: unknown): string[] {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  return stack.split("\n").filter((line) => /^\s+at |@.*:\d+:\d+$/.test(line));
}

function explain(thrown: unknown): string {
  if (!(thrown instanceof Error)) return `Threw ${inspect(thrown)}`;
  const { actual, expected, showDiff, operator, generatedMessage } = thrown as Error & Record<string, unknown>;
  // The assert package words its own difference, but shows every Map and Set as {}.
  const deep = generatedMessage && (operator === "deepStrictEqual" || operator === "deepEqual");
  const compared = (showDiff || deep) && (actual !== undefined || expected !== undefined);
  const difference = compared ? diff(expected, actual, { expand: false, contextLines: 2 }) : "";
  const reworded = deep && !showDiff && difference && !difference.includes("no visual difference");
  const message = reworded ? thrown.message.split("\n")[0] : thrown.message;
  const text = `${thrown.name}: ${message}\n${((showDiff || reworded) && difference) || ""}`;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are colour codes.
  const plain = text.replace(/\x1b\[\d+m/g, "");
  return plain.replace(/\n\s*\n/g, "\n").trim();
}
