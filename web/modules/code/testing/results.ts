// Gathers what the runners report, for Go to judge. Nothing that a sandbox says is trusted.
import type { Outcome } from "../launch";
import { failureIn } from "./failure";
import { isWanted } from "./names";
import type { NotRun, Plan } from "./runner";

interface Case {
  /** Empty for a failure of the file itself. */
  name: string;
  status: "passed" | "failed" | "skipped";
  message?: string;
  /** "file:line:column" */
  place?: string;
}

interface FileResult {
  path: string;
  tests: Case[];
  output: string;
  snapshots: number;
}

const maxEvents: number = 400_000;
const maxMessage: number = 10_000;

export class Results {
  readonly files: Map<string, FileResult> = new Map();
  readonly notRun: NotRun[] = [];

  constructor(readonly name: string | undefined) {}

  /** Fixes the order of the report, since groups end in any order. */
  expect(files: string[]): void {
    for (const file of files) this.#file(file);
  }

  skip(row: NotRun): void {
    this.notRun.push(row.file ? { file: shown(row.file), reason: row.reason } : row);
  }

  /** Takes the outcome of a group. `cause` says why it ended before its runner had. */
  add(files: string[], { reports, output, unkept }: Outcome, cause: string | undefined): void {
    const heard = new Set<string>();
    let open: { file: string; name: string } | undefined;
    let last = files[0] ?? "";
    for (const event of reports.slice(0, maxEvents).map((report) => Object(report))) {
      const file = text(event.file, 1000) || last;
      const titles: string[] = Array.isArray(event.titles) ? event.titles.map((part: unknown) => text(part, 500)) : [];
      const name = titles.join(" > ").slice(0, 1000);
      if (event.type === "notRun") this.skip(checkedRow(event));
      else if (event.type === "snapshot") this.#file(file).snapshots += Math.min(Math.max(event.count | 0, 0), 1e6);
      else if (event.type === "start") open = { file, name };
      else if (event.type === "error") this.#fail(file, name, event.failure);
      else if (event.type !== "test") continue;
      else if (event.status !== "passed" && event.status !== "skipped") this.#fail(file, name, event.failure);
      else if (isWanted(this.name, titles)) this.#file(file).tests.push({ name, status: event.status });
      if (event.type === "test" && name === open?.name) open = undefined;
      if (event.type !== "notRun" || event.file) last = file;
      if (event.type !== "start" || name) heard.add(last);
    }
    this.#file(open?.file ?? last).output += output;
    if (reports.length > maxEvents) this.skip({ file: last, reason: "It has more tests than one run takes." });
    if (cause === undefined) {
      if (!heard.size && !this.name) for (const file of files) this.skip({ file, reason: "It reported no tests." });
      return;
    }
    const blamed = open?.file ?? last;
    this.#fail(blamed, open?.name ?? "", failureIn([cause, unkept].filter(Boolean).join("\n")));
    for (const file of files) {
      if (file === blamed && heard.has(file))
        this.skip({ file, reason: "It ended early, so any later tests did not run." });
      else if (file !== blamed && !heard.has(file))
        this.skip({ file, reason: `It shares a process with ${shown(blamed)}, which ended early.` });
    }
  }

  #fail(file: string, name: string, failure: unknown): void {
    const message = text(Object(failure).message, maxMessage) || "It failed, and gave no reason.";
    const place = placeIn(text(Object(failure).stack, maxMessage)) ?? placeIn(message);
    this.#file(file).tests.push({ name, status: "failed", message, place });
  }

  #file(path: string): FileResult {
    const file = this.files.get(path) ?? { path: shown(path), tests: [], output: "", snapshots: 0 };
    this.files.set(path, file);
    return file;
  }
}

export function checkedPlan(plan: unknown): Plan | undefined {
  const { groups, notRun } = Object(plan);
  if (!Array.isArray(groups) || !Array.isArray(notRun)) return undefined;
  if (!groups.every((group) => Array.isArray(Object(group).files))) return undefined;
  return {
    groups: groups.map(({ files, settings }) => ({ files: files.map((file: unknown) => text(file, 1000)), settings })),
    notRun: notRun.map(checkedRow),
  };
}

/** A path of the sandbox, as the tools name it. */
export function shown(path: string): string {
  return path.replace(/^\/(assets|agent):\/?/, "$1://").replace(/^\//, "");
}

function checkedRow(row: unknown): NotRun {
  const { file, setting, reason } = Object(row);
  const why = { reason: text(reason, 1000) };
  return text(file, 1000) ? { file: text(file, 1000), ...why } : { setting: text(setting, 200), ...why };
}

/** The first place that is in the project's own code. */
function placeIn(stack: string): string | undefined {
  for (const line of stack.split("\n")) {
    const frame = /^\s*at (?:async )?(?:[^(]*\()?(.+:\d+:\d+)\)?$/.exec(line.slice(0, 500));
    const [, place] = frame ?? /(?:^|[\s@(])([^\s@(:]+\.\w+:\d+:\d+)/.exec(line.slice(0, 500)) ?? [];
    if (place && !/node_modules\/|^(node|blob):|^tabkeel-|^runner-\w+\.js|<anonymous>/.test(place))
      return shown(place.replace(/^file:\/\//, ""));
  }
  return undefined;
}

function text(value: unknown, limit: number): string {
  return typeof value === "string" ? value.slice(0, limit) : "";
}
