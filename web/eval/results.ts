// The folder of one run: a transcript for each task, and the report, which is written again after each.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { callsOf, textOf } from "./calls.ts";
import { faultsOf } from "./checks.ts";
import { markdown, type Score, totalsOf } from "./report.ts";
import type { Settings } from "./settings.ts";
import type { Task } from "./task.ts";
import type { Run } from "./trial.ts";

export function scoreOf(task: Task, run: Run): Score {
  const { name, kind, language, level, split } = task;
  const { stop, error, seconds, usage, messages, outcome } = run;
  const calls = callsOf(messages, task);
  const faults = faultsOf(task.checks, outcome);
  return {
    name,
    kind: kind.name,
    language,
    level,
    split,
    passed: faults.length === 0,
    faults,
    stop,
    error,
    turns: messages.filter(({ role }) => role === "assistant").length,
    input: usage.input,
    cached: usage.cacheRead,
    output: usage.output,
    estimated: usage.estimated,
    calls: calls.length,
    invalid: calls.filter(({ verdict }) => verdict === "invalid").length,
    wrongTool: calls.filter(({ verdict }) => verdict === "wrong-tool").length,
    seconds,
  };
}

function transcript(score: Score, { messages }: Run): string {
  const parts = messages.map((message) => {
    const calls = message.content.filter(({ type }) => type === "tool_call");
    const lines = [textOf(message), ...calls.map((call) => `-> ${call.name} ${call.arguments}`)];
    return [`--- ${message.role} ${message.tool ?? message.stop ?? ""}`, ...lines].filter(Boolean).join("\n");
  });
  const verdict = score.passed ? "passed" : `failed. ${score.faults.join(" ")}`;
  return `${[`${score.name}: ${verdict}`, `stop: ${score.stop} ${score.error ?? ""}`, ...parts].join("\n\n")}\n`;
}

export class Results {
  readonly folder: string;
  readonly #key: string;
  /** What must stay the same for the tasks of a run to be comparable. */
  readonly #setup: object;
  readonly #scores: Score[] = [];

  /** Takes up the run that folder holds, if any. */
  constructor(folder: string, { key, model, turns, seconds }: Settings) {
    this.folder = folder;
    this.#key = key;
    this.#setup = { model, turns, seconds };
    const path = join(folder, "report.json");
    if (!existsSync(path)) return;
    const { setup, scores } = JSON.parse(readFileSync(path, "utf8"));
    if (JSON.stringify(setup) !== JSON.stringify(this.#setup)) {
      throw new Error(`${folder} was run with ${JSON.stringify(setup)}. Use those settings, or another EVAL_RUN.`);
    }
    this.#scores = scores;
  }

  has(task: Task): boolean {
    return this.#scores.some(({ name }) => name === task.name);
  }

  /** Some servers repeat the key in an error. */
  withoutKey(text: string): string {
    return this.#key ? text.replaceAll(this.#key, "[key]") : text;
  }

  add(task: Task, run: Run): Score {
    const score = scoreOf(task, run);
    const [setup, scores] = [this.#setup, this.#scores];
    scores.push(score);
    this.#write(`${task.name}.txt`, transcript(score, run));
    this.#write(`${task.name}.json`, { ...run, calls: callsOf(run.messages, task) });
    this.#write("report.md", this.report());
    this.#write("report.json", { setup, totals: totalsOf(scores), scores });
    return score;
  }

  report(): string {
    return this.withoutKey(markdown(this.#setup, this.#scores));
  }

  #write(name: string, content: string | object): void {
    const clean = (_: string, value: unknown): unknown => (typeof value === "string" ? this.withoutKey(value) : value);
    const path = join(this.folder, name);
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(
      `${path}~`,
      typeof content === "string" ? this.withoutKey(content) : JSON.stringify(content, clean, 2),
    );
    renameSync(`${path}~`, path);
  }
}
