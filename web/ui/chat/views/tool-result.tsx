import type { JSX } from "preact";
import { plural, t } from "../../i18n/language";
import { visible } from "../../i18n/words";
import { Fields } from "../../kit/fields";
import type { OpenFile } from "../chat";

const MOST_ROWS = 100;

type Data = Record<string, unknown>;
type Outcome = { text: string; bad?: boolean };

/** An imported conversation may hold anything where a list is expected. */
const rowsOf = (list: unknown): Data[] => (Array.isArray(list) ? list.map((row) => Object(row)) : []);
const words = (value: unknown): string => visible(String(value ?? ""));

/** Only a whole run, in which some test ran, reads as a pass. */
function testOutcome(passed: number, { failed, notRun }: Data): Outcome {
  if (typeof failed === "number" && failed > 0)
    return { text: t("{failed} failed, {passed} passed", { failed, passed }), bad: true };
  if (passed === 0) return { text: t("No test ran"), bad: true };
  if (rowsOf(notRun).length > 0) return { text: t("Incomplete: {passed} passed", { passed }), bad: true };
  return { text: t("{passed} passed", { passed }) };
}

/** How a call that ran came out, in a few words. */
export function outcome(tool: string, result: unknown): Outcome | undefined {
  const { passed, built, errors, omitted, total, files, commits, commit, nextOffset } = Object(result) as Data;
  if (tool === "test" && typeof passed === "number") return testOutcome(passed, Object(result));
  if (tool === "build" && typeof built === "boolean") {
    if (built) return { text: t("Built") };
    return { text: plural(rowsOf(errors).length, "{n} error", "{n} errors") + (omitted ? "+" : ""), bad: true };
  }
  if (tool === "preview" && rowsOf(errors).length > 0) {
    return { text: plural(rowsOf(errors).length, "{n} error", "{n} errors"), bad: true };
  }
  if (tool === "check" && typeof total === "number") {
    return { text: plural(total, "{n} error", "{n} errors"), bad: total > 0 };
  }
  const more = nextOffset ? "+" : "";
  if (tool === "git_status") return { text: plural(rowsOf(files).length, "{n} file", "{n} files") + more };
  if (tool === "git_diff" && typeof files === "number") return { text: plural(files, "{n} file", "{n} files") };
  if (tool === "git_log") return { text: plural(rowsOf(commits).length, "{n} commit", "{n} commits") + more };
  return tool === "git_commit" && commit ? { text: words(commit).slice(0, 7) } : undefined;
}

export function FileLink({ path, line, open }: { path: string; line?: number; open?: OpenFile }): JSX.Element {
  const label = visible(line ? `${path}:${line}` : path);
  if (!open || path.includes("://")) return <span>{label}</span>;
  return (
    <button type="button" class="file-link" onClick={() => open(path, line)}>
      {label}
    </button>
  );
}

/** The rows of a result's lists, each as a mark and what it marks. */
function listed(tool: string, data: Data, open?: OpenFile): [string, JSX.Element | string][] {
  const place = (mark: string, { file, path = file, line, message, text = message }: Data): [string, JSX.Element] => [
    mark,
    <>
      {path ? <FileLink path={String(path)} line={Number(line) || undefined} open={open} /> : null} {words(text)}
    </>,
  ];
  switch (tool) {
    case "test":
      return rowsOf(data.failures).map((row) => place(t("Error"), { ...row, text: row.name || row.message }));
    case "preview":
    case "build":
    case "check":
      return [
        ...rowsOf(data.errors).map((row) => place(t("Error"), row)),
        ...rowsOf(data.warnings).map((row) => place(t("Warning"), row)),
        ...rowsOf(data.outputs).map(({ name, size }): [string, string] => [
          words(name),
          plural(Number(size), "{n} byte", "{n} bytes"),
        ]),
      ];
    case "git_status":
      return rowsOf(data.files).map((row) => place(words(row.status), row));
    case "git_log":
      return rowsOf(data.commits).map(({ hash, message, author, date }) => [
        words(hash).slice(0, 7),
        `${words(message).split("\n")[0]} · ${words(author)} · ${words(date).slice(0, 10)}`,
      ]);
    case "git_commit":
      return rowsOf(data.files).map((path) => place("", { path }));
    default:
      return [];
  }
}

const LISTS: Record<string, string[]> = {
  build: ["built", "errors", "warnings", "outputs"],
  check: ["errors", "total"],
  test: ["passed", "failed", "failures"],
  preview: ["running", "errors"],
  git_status: ["files"],
  git_log: ["commits"],
  git_commit: ["files"],
};
const PRINTING = ["test", "run_js", "python", "preview", "git_diff"];

/** What a call gave: output as it was printed, lists as rows, and the rest as fields. */
export function ToolResult({ tool, result, open }: { tool: string; result: unknown; open?: OpenFile }): JSX.Element {
  const data = Object(result) as Data;
  const rows = listed(tool, data, open);
  const key = tool === "git_diff" ? "diff" : "text";
  const printed = PRINTING.includes(tool) && typeof data[key] === "string";
  if (!printed && (rows.length === 0 || rows.length > MOST_ROWS)) return <Fields label={t("Result")} value={result} />;
  const drawn = [...(printed ? [key, "files"] : []), ...(LISTS[tool] ?? [])];
  const rest = Object.entries(data)
    .filter(([name, value]) => !drawn.includes(name) && value && String(value))
    .map(([name, value]) => [name, name === "notes" && Array.isArray(value) ? value.join("\n") : value]);
  return (
    <>
      {printed && <Fields label={t("Result")} value={data[key] || t("Nothing was printed.")} />}
      {rows.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        <figure class="fields" aria-label={printed ? t("Error") : t("Result")} tabIndex={0}>
          <dl>
            {rows.map(([mark, row], index) => (
              <div key={index}>
                <dt>{mark}</dt>
                <dd>{row}</dd>
              </div>
            ))}
          </dl>
        </figure>
      )}
      {rest.length > 0 && <Fields label={t("Details")} value={Object.fromEntries(rest)} />}
    </>
  );
}
