import type { JSX } from "preact";
import type { ToolEntry } from "../state/transcript";
import { brief, visible } from "../words";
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

/** The call that a `tool_call` stands for. Any other call stands for itself. */
function target({ tool, args }: ToolEntry): { tool: string; args: unknown } {
  const { name, arguments: given } = Object(args) as Record<string, unknown>;
  return tool === "tool_call" && typeof name === "string" && name ? { tool: name, args: given } : { tool, args };
}

/** An update in short. It is text, or has MCP's fields. */
function news(update: unknown): { text?: string; share?: string } {
  const { message = update, progress, total } = Object(update) as Record<string, unknown>;
  const text = typeof message === "string" ? visible(message.slice(0, 200)) : undefined;
  if (typeof progress !== "number") return { text };
  const known = typeof total === "number" && total > 0;
  return { text, share: known ? `${Math.floor(Math.min((100 * progress) / total, 100))}%` : brief(progress) };
}

export function ToolCard({ entry }: { entry: ToolEntry }): JSX.Element {
  const { update, result } = entry;
  const { tool, args } = target(entry);
  const { text, share } = news(result ? undefined : update);
  const error = result?.error;
  const summary = (
    <>
      <span class="tool-name clipped">{visible(tool)}</span>
      <span class={`tool-subject clipped ${text ? "news" : ""}`}>{text || subject(args)}</span>
      {share && <span class="tool-share">{share}</span>}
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
