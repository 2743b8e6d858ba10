// What a task is made of.
import type { Reply } from "../e2e/harness/model.ts";

export type Texts = Record<string, string>;

/** What a run left behind. A check sees this, and not the calls that led to it. */
export interface Outcome {
  prompt: string;
  /** The model's last reply. */
  answer: string;
  before: Texts;
  /** The folder on disk once every staged change is accepted. */
  files: Texts;
  /** The value of the kind's `state` expression in the page. */
  state: unknown;
  mode: string;
  /** What the task's `probe` printed. */
  printed: string;
}

export interface Check {
  /** Says what is wrong, or nothing. */
  fault(outcome: Outcome): string | undefined;
  /** For a check of the answer: the wrong candidates, which must not pass when listed beside the right one. */
  rivals?: string[];
}

/** One reply of a known solution, given the tool results so far, newest first. */
export type Step = (results: string) => Reply;

/** What the tasks of one kind share, so that their requests start alike and a server's prompt cache holds. */
export interface Kind {
  name: string;
  /** Options of `Tabkeel.create`. */
  options: { toolsets?: string[]; mode?: "plan"; webmcp?: boolean };
  /** The tools that can serve such a task. A call to any other is a wrong-tool call. */
  fitting: string[];
  /** An expression that gives the page's state. */
  state?: string;
}

export interface Task {
  name: string;
  kind: Kind;
  language: "en" | "zh";
  level: "easy" | "medium" | "hard";
  split: "tuning" | "held-out" | "office";
  /** Here and in `solution`, `{web}` is the origin that serves `web`. */
  prompt: string;
  files?: Texts;
  /** The body of the page that the agent runs in. */
  body?: string;
  /** In place of `body`: a page of the built site. */
  path?: string;
  /** Pages to research, by path. */
  web?: Record<string, { title: string; html: string }>;
  /** More fitting tools than the kind's. */
  fitting?: string[];
  /** Code that tries the model's work afterwards. It runs in the product's sandbox, never in Node. */
  probe?: string;
  checks: Check[];
  solution: Step[];
}

/** Asks for the result on a line of its own, so that a reply may show its working. */
export const answerLine = {
  en: 'End with a line "Answer: …" that holds only the result.',
  zh: "最后一行写“答案：…”，只写结果。",
};

export function call(name: string, args: object = {}): Step {
  return () => ({ calls: [{ name, args }] });
}

export function say(text: string): Step {
  return () => ({ text });
}

export function capture(pattern: RegExp, results: string): string {
  return pattern.exec(results)?.[1] ?? `(no result matches ${pattern})`;
}

/** Answers with what the tools returned, which shows that they can reach the fact. */
export function quote(...patterns: RegExp[]): Step {
  return (results) => ({ text: `Answer: ${patterns.map((pattern) => capture(pattern, results)).join(", ")}` });
}

/** Operates controls of the last reading by their names: fills those that have a value, and clicks the rest. */
export function operate(...controls: [name: string, value?: string][]): Step {
  return (results) => ({
    calls: controls.map(([name, value]) => {
      const ref = capture(new RegExp(`${name}.*?ref=([\\w-]+)`), results);
      return value === undefined ? { name: "page_click", args: { ref } } : { name: "page_fill", args: { ref, value } };
    }),
  });
}
