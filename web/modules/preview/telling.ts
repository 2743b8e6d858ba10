// What a model is told of a previewed page. The page can forge all that it says, so it is cut to shape here.
import type { Answer } from "../../page/dom/dom";
import type { Built, Line, Place } from "./output";

const maxLines: number = 30;
const maxLineChars: number = 500;
const maxAnswerChars: number = 2_000_000;
const refusals: unknown[] = ["conflict", "denied", "invalid_arguments", "needs_approval"];

/** The address is ours to give, and a preview goes to no other. */
export function vetted(answer: Answer, path: string): Answer {
  const json = JSON.stringify({ ...answer, url: path, navigated: undefined, redirect: undefined });
  if (json.length > maxAnswerChars) {
    return { error: { code: "too_large", message: "The page holds too much text.", hint: "Show less at once." } };
  }
  const { error, text, note, ...rest }: Answer = JSON.parse(json);
  if (!error) return { ...rest, text: typeof text === "string" ? text : "", note: short(note) };
  const code = refusals.includes(error.code) ? error.code : "failed";
  return { error: { code, message: short(error.message), hint: short(error.hint) } };
}

/** One line for each message. Of too many, errors and warnings come first, and then the latest. */
export function consoleOf(lines: Line[]): string {
  const problems = lines.filter(({ level }) => level !== "log").slice(0, maxLines);
  const latest = lines.filter(({ level }) => level === "log").reverse();
  const chosen = new Set([...problems, ...latest].slice(0, maxLines));
  const rows = lines
    .filter((line) => chosen.has(line))
    .map(({ level, text, places: [place], count }) =>
      [`${level}: ${JSON.stringify(short(text))}`, place && `at ${spelled(place)}`, count > 1 && `(${count} times)`]
        .filter(Boolean)
        .join(" "),
    );
  if (lines.length > rows.length) rows.push(`${lines.length - rows.length} more are left out.`);
  return rows.length > 0 ? `Console:\n${rows.join("\n")}` : "";
}

export function errorsIn(lines: Line[]): Built["errors"] {
  return lines
    .filter(({ level }) => level === "error")
    .slice(0, maxLines)
    .map(({ text, places: [place = { file: "", line: 0, column: 0 }] }) => ({ ...place, message: short(text) }));
}

function spelled({ file, line, column }: Place): string {
  return `${file}:${line}:${column}`;
}

function short(value: unknown): string {
  return typeof value === "string" ? value.slice(0, maxLineChars) : "";
}
