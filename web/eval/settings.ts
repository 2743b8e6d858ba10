// Reads the EVAL_ variables.
import type { Task } from "./task.ts";

export interface Settings {
  baseURL: string;
  key: string;
  /** The `model` option, without an address or key. */
  model: { id: string; api?: string; provider?: string; contextWindow?: number; maxTokens: number; thinking?: string };
  turns: number;
  seconds: number;
}

type Environment = Record<string, string | undefined>;

function count(env: Environment, name: string): number | undefined {
  const text = env[name];
  if (text && !/^[1-9]\d*$/.test(text)) throw new Error(`${name} must be a whole number above 0, not "${text}".`);
  return text ? Number(text) : undefined;
}

export function readSettings(env: Environment): Settings {
  const { EVAL_BASE_URL: baseURL = "", EVAL_MODEL: id } = env;
  if (!/^https?:\/\//.test(baseURL) || !URL.canParse(baseURL) || !id) {
    throw new Error("Set EVAL_BASE_URL, such as http://127.0.0.1:8080/v1, and EVAL_MODEL. See docs/evaluation.md.");
  }
  return {
    baseURL,
    key: env.EVAL_KEY?.trim() ?? "",
    model: {
      id,
      api: env.EVAL_API || undefined,
      provider: env.EVAL_PROVIDER || undefined,
      contextWindow: count(env, "EVAL_CONTEXT"),
      maxTokens: count(env, "EVAL_MAX_TOKENS") ?? 1024,
      thinking: env.EVAL_THINKING || undefined,
    },
    turns: count(env, "EVAL_TURNS") ?? 12,
    seconds: count(env, "EVAL_SECONDS") ?? 300,
  };
}

export function chooseTasks(tasks: Task[], env: Environment): Task[] {
  const known = [...new Set<string>(tasks.map(({ split }) => split))];
  const splits = env.EVAL_SPLIT ? env.EVAL_SPLIT.split(/[ ,]+/) : known;
  const unknown = splits.find((split) => !known.includes(split));
  if (unknown !== undefined) throw new Error(`EVAL_SPLIT has "${unknown}". Use any of: ${known.join(", ")}.`);
  const only = new RegExp(env.EVAL_ONLY ?? "");
  const chosen = tasks.filter(({ name, split }) => splits.includes(split) && only.test(name));
  if (chosen.length === 0) throw new Error("No task matches EVAL_ONLY and EVAL_SPLIT.");
  return chosen;
}
