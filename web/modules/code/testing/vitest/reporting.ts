// Vitest's own runner, which tells the page of each test.
import { type RunnerTask, type RunnerTestCase, TestRunner } from "vitest";
import { failureIn } from "../failure";
import type { Report } from "../reporter";
import type { Failure } from "../runner";

interface Processed {
  name?: string;
  message?: string;
  diff?: string;
  stack?: string;
  cause?: Processed;
}

export class ReportingRunner extends TestRunner {
  #report: Report;
  #reported: Set<RunnerTask> = new Set();

  constructor(report: Report, config: ConstructorParameters<typeof TestRunner>[0]) {
    super(config);
    this.#report = report;
  }

  override onBeforeTryTask(...[test, options]: Parameters<TestRunner["onBeforeTryTask"]>): void {
    const timeout = (test as RunnerTestCase).timeout;
    this.#report({ type: "start", file: test.file.filepath, titles: titlesOf(test), timeout });
    super.onBeforeTryTask(test, options);
  }

  override onAfterRunTask(test: RunnerTask): void {
    super.onAfterRunTask(test);
    this.reportRest(test);
  }

  /** Tells of what has not been told: skipped tests, and the failures of suites and files themselves. */
  reportRest(task: RunnerTask): void {
    if (this.#reported.has(task)) return;
    this.#reported.add(task);
    const place = { file: task.file.filepath, titles: titlesOf(task) };
    const { state, errors = [] } = task.result ?? {};
    if (task.type === "suite") {
      for (const child of task.tasks) this.reportRest(child);
      if (errors.length) this.#report({ type: "error", ...place, failure: failureFrom(errors) });
    } else if (state === "fail") {
      this.#report({ type: "test", ...place, status: "failed", failure: failureFrom(errors) });
    } else {
      this.#report({ type: "test", ...place, status: state === "pass" ? "passed" : "skipped" });
    }
  }
}

function titlesOf(task: RunnerTask): string[] {
  if (task === task.file) return [];
  return [...(task.suite ? titlesOf(task.suite) : []), task.name];
}

function failureFrom(errors: Processed[]): Failure {
  const texts = errors.map(({ name = "Error", message, diff, cause }) =>
    [`${name}: ${message}`, diff, cause?.message && `Cause: ${cause.message}`].filter(Boolean).join("\n"),
  );
  const { message } = failureIn([...new Set(texts)].join("\n"));
  return { message, stack: failureIn(String(errors[0]?.stack ?? "")).stack };
}
