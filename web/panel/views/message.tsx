import type { JSX } from "preact";
import type { AssistantEntry, UserEntry } from "../state/transcript";
import { count } from "../words";
import { Fold } from "./fold";
import { Icon } from "./icon";
import { Markdown } from "./markdown";

export function UserMessage({ entry }: { entry: UserEntry }): JSX.Element {
  return (
    <div class="message user">
      {entry.text}
      {entry.attachments.map((path) => (
        <span key={path} class="attached small muted">
          <Icon name="clip" />
          {path}
        </span>
      ))}
    </div>
  );
}

export function AssistantMessage({ entry: { blocks, streaming } }: { entry: AssistantEntry }): JSX.Element {
  return (
    <div class="message assistant" aria-busy={streaming}>
      {blocks.map(({ type, text = "", name }, index) => {
        if (type === "tool_call" && streaming) {
          return (
            <p key={index} class="small muted">
              Preparing {name} · {count(text.length, "character")}
            </p>
          );
        }
        if (!text.trim()) return null;
        if (type === "thinking") {
          return (
            <Fold key={index} class="thinking" summary="Thinking">
              {text}
            </Fold>
          );
        }
        return type === "text" ? <Markdown key={index} text={text} streaming={streaming} /> : null;
      })}
    </div>
  );
}
