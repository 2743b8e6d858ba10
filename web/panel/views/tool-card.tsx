import type { JSX } from "preact";
import type { ToolEntry } from "../state/transcript";
import { visible } from "../words";
import { Fields } from "./fields";
import { Fold } from "./fold";
import { Icon } from "./icon";

/** The arguments that best say what a call is about, in order of preference. */
const SUBJECTS = ["query", "pattern", "path", "from", "url", "question", "task", "action", "name"];

export function subject(args: unknown): string {
  const fields = Object(args) as Record<string, unknown>;
  const found = SUBJECTS.map((name) => fields[name]).find((value) => typeof value === "string");
  return visible(String(found ?? "").slice(0, 200));
}

export function ToolCard({ entry: { tool, args, update, result } }: { entry: ToolEntry }): JSX.Element {
  const error = result?.error;
  const summary = (
    <>
      <span class="tool-name clipped">{visible(tool)}</span>
      <span class="tool-subject clipped">{subject(args)}</span>
      {error ? (
        <span class="tag danger">{error.code.replaceAll("_", " ")}</span>
      ) : (
        <span class="tool-state" role="img" aria-label={result ? "done" : "running"}>
          <Icon name={result ? "check" : "spinner"} />
        </span>
      )}
    </>
  );
  return (
    <Fold class="tool-card" summary={summary}>
      <span class="caption">Arguments</span>
      <Fields label="Arguments" value={args} />
      {(result || update !== undefined) && <span class="caption">{result ? "Result" : "Progress"}</span>}
      {error && (
        <p class="tool-error">
          {error.message} <span class="muted">{error.hint}</span>
        </p>
      )}
      {result?.ok && <Fields label="Result" value={result.data} />}
      {!result && update !== undefined && <Fields label="Progress" value={update} />}
    </Fold>
  );
}
