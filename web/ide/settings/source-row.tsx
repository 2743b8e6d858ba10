import type { ComponentChildren, JSX } from "preact";
import type { Status } from "../../sdk/types.gen";
import { plural, t } from "../../ui/i18n/language";
import { Row } from "./parts";

interface SourceProps {
  name: string;
  url: string;
  status: Status | undefined;
  children: ComponentChildren;
}

/** An MCP server or a plugin, with what this workspace's agent knows of it. */
export function SourceRow({ name, url, status, children }: SourceProps): JSX.Element {
  const down = status?.tools === 0 && status.problems.length > 0;
  const tools = status && plural(status.tools, "{n} tool", "{n} tools");
  return (
    <Row name={name} about={url} problems={status?.problems}>
      <span class={down ? "tag danger" : "tag"}>{down ? t("Unavailable") : (tools ?? t("Not started"))}</span>
      {children}
    </Row>
  );
}
