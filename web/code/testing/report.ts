// Collects the results of one test file, also what fails outside any test.
import { diff } from "@vitest/utils/diff";
import { inspect } from "@vitest/utils/display";

export interface TestResult {
  name: string;
  status: "passed" | "failed" | "skipped";
  error?: { message: string; stack: string };
}

/** What was thrown, boxed because it may be undefined. */
export type Failure = { thrown: unknown } | undefined;

/** How long the end of a file waits for timers that may still assert. */
const LATE_MS = 3000;

// Taken early, since a test may replace them.
const startTimer = globalThis.setTimeout.bind(globalThis);
const stopTimer = globalThis.clearTimeout.bind(globalThis);
const now = Date.now;

export class Report {
  results: TestResult[] = [];
  #timers: Set<unknown> = new Set();
  #interrupt: ((thrown: unknown) => void) | undefined;

  /** Starts to notice uncaught errors and timers. */
  watch(): void {
    const stray = (event: Event, thrown: unknown): void => {
      event.preventDefault();
      this.add("(uncaught error, or an assertion that was not awaited)", { thrown });
    };
    addEventListener("unhandledrejection", (event) => stray(event, event.reason));
    addEventListener("error", (event) => {
      if (!this.#interrupt) return stray(event, event.error ?? event.message);
      // An assertion in a callback would leave its test waiting for `done`.
      event.preventDefault();
      this.#interrupt(event.error ?? event.message);
    });
    const { setTimeout: set, clearTimeout: clear } = globalThis;
    Object.assign(globalThis, {
      setTimeout: (run: (...args: unknown[]) => void, delay?: number, ...args: unknown[]): unknown => {
        const timer: unknown = set(() => {
          this.#timers.delete(timer);
          run(...args);
        }, delay);
        if (!(Number(delay) > LATE_MS)) this.#timers.add(timer);
        return timer;
      },
      clearTimeout: (timer: number): void => {
        this.#timers.delete(timer);
        clear(timer);
      },
    });
  }

  add(name: string, failure: Failure, declared?: Error): void {
    if (!failure) return void this.results.push({ name, status: "passed" });
    // Where the error has no frame in the user's code, the test's own line is its place.
    const stack = [failure.thrown, declared].flatMap((error) => framesOf(error)).join("\n");
    this.results.push({ name, status: "failed", error: { message: explain(failure.thrown), stack } });
  }

  skip(name: string): void {
    this.results.push({ name, status: "skipped" });
  }

  /** Runs a test or a hook to its end, its timeout or an uncaught error. */
  async attempt(work: () => unknown, timeout: number, byTimer: "interrupt" | "report" = "report"): Promise<Failure> {
    const outer = this.#interrupt;
    const { promise, reject } = Promise.withResolvers<never>();
    const late = `Timed out after ${timeout} ms. A promise never settled, or the test needs a longer timeout option.`;
    const timer = timeout > 0 && timeout < 2 ** 31 ? startTimer(() => reject(new Error(late)), timeout) : undefined;
    if (byTimer === "interrupt") this.#interrupt = reject;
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

  /** Waits for what the tests left running. A rejection is announced some tasks after it happens. */
  async settle(): Promise<void> {
    const end = now() + LATE_MS;
    for (let quiet = 0; quiet < 2 && now() < end; quiet = this.#timers.size ? 0 : quiet + 1) {
      await new Promise((resolve) => startTimer(resolve, 10));
    }
  }
}

function framesOf(error: unknown): string[] {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  return stack.split("\n").filter((line) => /^\s+at |@.*:\d+:\d+$/.test(line));
}

function explain(thrown: unknown): string {
  if (!(thrown instanceof Error)) return `Threw ${inspect(thrown)}`;
  const { actual, expected, showDiff } = thrown as { actual?: unknown; expected?: unknown; showDiff?: boolean };
  // Node's assertions have the difference in their message already.
  const compared = showDiff && (actual !== undefined || expected !== undefined);
  const difference = compared ? diff(expected, actual, { expand: false, contextLines: 2 }) : "";
  const text = `${thrown.name}: ${thrown.message}\n${difference ?? ""}`;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are colour codes.
  const plain = text.replace(/\x1b\[\d+m/g, "");
  return plain.replace(/\n\s*\n/g, "\n").trim();
}
