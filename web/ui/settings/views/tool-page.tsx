import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ToolInfo } from "../../../sdk/types.gen";
import { EFFECTS } from "../../chat/views/approval";
import { t } from "../../i18n/language";
import { visible } from "../../i18n/words";
import { Facts } from "../../kit/facts";
import { Fields, LongText } from "../../kit/fields";
import { Fold } from "../../kit/fold";
import { Icon } from "../../kit/icon";
import { trusted } from "../../kit/trusted";
import type { Parts } from "../../store";

export const sourceNames = (): Record<ToolInfo["source"], string> => ({
  webmcp: "WebMCP",
  mcp: "MCP",
  plugin: t("Plugin"),
  host: t("Host"),
  builtin: t("Built-in"),
});

export function EffectTag({ effect }: { effect: string }): JSX.Element {
  return (
    <span class={`tag effect-${effect}`} title={EFFECTS[effect]}>
      {effect}
    </span>
  );
}

function CallForm({ inspector, tool, gone }: Parts<"inspector"> & { tool: ToolInfo; gone: boolean }): JSX.Element {
  const trial = inspector.trial(tool);
  const { text, running, result } = trial.value;
  const outcome = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (result) outcome.current?.scrollIntoView({ block: "nearest" });
  }, [result]);
  return (
    <>
      <label class="arguments">
        <span class="caption">{t("Arguments, as JSON")}</span>
        <textarea
          spellcheck={false}
          autocapitalize="off"
          rows={Math.min(Math.max(text.split("\n").length, 3), 12)}
          value={text}
          onInput={(event) => {
            trial.value = { ...trial.value, text: event.currentTarget.value };
          }}
        />
      </label>
      <div class="listing-tools">
        <span class="small muted" role="status">
          {running && t("Running…")}
          {result &&
            (result.ok ? t("Succeeded") : t("Failed: {code}", { code: result.error?.code.replaceAll("_", " ") ?? "" }))}
        </span>
        {running && (
          <button type="button" class="button" onClick={() => running.abort()}>
            {t("Cancel")}
          </button>
        )}
        <button
          type="button"
          class="button primary"
          aria-disabled={gone || running !== undefined}
          onClick={trusted(() => gone || inspector.call(tool))}
        >
          {running && <Icon name="spinner" />}
          {t("Call")}
        </button>
      </div>
      {result && (
        <div class="arguments" ref={outcome}>
          <span class="caption">{t("Result")}</span>
          <Fields label={t("Result")} value={JSON.stringify(result, null, 2)} />
        </div>
      )}
    </>
  );
}

/** One tool's definition, and the form that calls it. */
export function ToolPage({ inspector, chosen }: Parts<"inspector"> & { chosen: ToolInfo }): JSX.Element {
  const current = inspector.inventory.value?.tools.find(({ name }) => name === chosen.name);
  const tool = current ?? chosen;
  const back = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    // Coming back to the tab by arrow keys must leave the focus on the tab.
    const root = back.current?.getRootNode() as ShadowRoot;
    if (root.activeElement?.role !== "tab") back.current?.focus();
  }, []);
  const leave = (): void => {
    inspector.chosen.value = undefined;
  };
  return (
    <div class="scroller">
      <div class="listing tool-page">
        <div class="listing-tools">
          <button
            type="button"
            class="button quiet square back"
            aria-label={t("All tools")}
            title={t("All tools")}
            ref={back}
            onClick={leave}
          >
            <Icon name="chevron" />
          </button>
          <code>{visible(tool.name)}</code>
          <EffectTag effect={tool.effect} />
        </div>
        {!current && <p class="gone">{t("This tool is not offered any more.")}</p>}
        <p class="description">
          <LongText text={tool.description} limit={400} />
        </p>
        <Facts
          facts={{
            [t("Source")]: sourceNames()[tool.source],
            [t("Toolset")]: tool.toolset,
            [t("Origin")]: tool.origin,
            [t("Own name")]: tool.label === tool.name ? undefined : tool.label,
            [t("Effect")]: EFFECTS[tool.effect],
          }}
        />
        <Fold class="tool-card" summary={<span class="tool-name">{t("Input schema")}</span>}>
          <Fields label={t("Input schema")} value={JSON.stringify(tool.inputSchema, null, 2)} />
        </Fold>
        <CallForm inspector={inspector} tool={tool} gone={!current} />
      </div>
    </div>
  );
}
