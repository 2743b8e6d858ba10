// Adds scores up, and lays them out as Markdown.
import type { Task } from "./task.ts";

const columns = {
  turns: "Turns",
  input: "Input tokens",
  cached: "Of which cached",
  output: "Output tokens",
  calls: "Calls",
  invalid: "Invalid",
  wrongTool: "Wrong tool",
  seconds: "Seconds",
};

type Counts = Record<keyof typeof columns, number>;
const counted = Object.keys(columns) as (keyof Counts)[];

export interface Score extends Counts, Pick<Task, "name" | "language" | "level" | "split"> {
  kind: string;
  passed: boolean;
  faults: string[];
  stop: string;
  error?: string;
  /** The server gave no token counts. */
  estimated?: boolean;
}

export interface Total extends Counts {
  split: string;
  group: string;
  tasks: number;
  passed: number;
}

function sum(split: string, group: string, scores: Score[]): Total {
  const sums = counted.map((key) => [key, Math.round(scores.reduce((total, score) => total + score[key], 0))]);
  const passed = scores.filter((score) => score.passed).length;
  return { split, group, tasks: scores.length, passed, ...(Object.fromEntries(sums) as Counts) };
}

/** No total mixes two splits. The office's are by route alone, which is their kind. */
export function totalsOf(scores: Score[]): Total[] {
  return ["tuning", "held-out", "office"].flatMap((split) => {
    const own = scores.filter((score) => score.split === split);
    const by = (key: "kind" | "language" | "level"): Total[] =>
      [...new Set(own.map((score) => score[key]))].map((group) =>
        sum(
          split,
          group,
          own.filter((score) => score[key] === group),
        ),
      );
    if (split === "office" || own.length === 0) return by("kind");
    return [sum(split, "all", own), ...by("kind"), ...by("language"), ...by("level")];
  });
}

function table(head: string[], rows: (string | number)[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function markdown(setup: object, scores: Score[]): string {
  const titles = Object.values(columns);
  const counts = (row: Counts): number[] => counted.map((key) => row[key]);
  const totals = totalsOf(scores);
  const sections = [...new Set(totals.map(({ split }) => split))].flatMap((split) => [
    `## ${split}`,
    table(
      ["Tasks", "Passed", ...titles],
      totals
        .filter((row) => row.split === split)
        .map((row) => [row.group, `${row.passed}/${row.tasks}`, ...counts(row)]),
    ),
    table(
      ["Task", "Passed", "Stop", ...titles],
      scores
        .filter((row) => row.split === split)
        .map((row) => [row.name, row.passed ? "yes" : "no", row.stop, ...counts(row)]),
    ),
  ]);
  const note = scores.some(({ estimated }) => estimated) ? ["Some token counts are estimates."] : [];
  return `${["# Evaluation", `\`${JSON.stringify(setup)}\``, ...note, ...sections].join("\n\n")}\n`;
}
