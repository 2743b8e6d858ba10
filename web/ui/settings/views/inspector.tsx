import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Status, ToolInfo } from "../../../sdk/types.gen";
import { plural, t } from "../../i18n/language";
import { closed, visible } from "../../i18n/words";
import { Fold } from "../../kit/fold";
import { Icon } from "../../kit/icon";
import type { Parts } from "../../store";
import { Grants } from "./grants";
import { EffectTag, sourceNames, ToolPage } from "./tool-page";

const PAGE = 50;

function Problems({ source: { kind, name, problems } }: { source: Status }): JSX.Element {
  const summary = (
    <>
      <Icon name="alert" />
      <span class="clipped">
        {sourceNames()[kind]} {visible(name)}: {plural(problems.length, "{n} problem", "{n} problems")}
      </span>
    </>
  );
  return (
    <Fold class="tool-card source-problems" summary={summary} unfolded={problems.length <= 2}>
      {problems.map((problem) => (
        <p key={problem} class="tool-error">
          {closed(visible(problem))}
        </p>
      ))}
    </Fold>
  );
}

/** The tools that hold every word of `text`. Those that hold them in their name come first. */
function useFound(tools: ToolInfo[] | undefined, text: string, source: string): ToolInfo[] {
  const index = useMemo(
    () =>
      (tools ?? []).map((tool) => ({
        tool,
        names: `${tool.name} ${tool.label ?? ""}`.toLowerCase(),
        rest: [tool.description, tool.origin, tool.toolset, tool.effect].join(" ").toLowerCase(),
      })),
    [tools],
  );
  return useMemo(() => {
    const words = text.toLowerCase().split(/\s+/);
    const [named, described]: [ToolInfo[], ToolInfo[]] = [[], []];
    for (const { tool, names, rest } of index) {
      if (source && tool.source !== source) continue;
      const missing = words.filter((word) => !names.includes(word));
      if (missing.every((word) => rest.includes(word))) (missing.length === 0 ? named : described).push(tool);
    }
    return named.concat(described);
  }, [index, text, source]);
}

function ToolList({ mode, inspector, hidden }: Parts<"mode" | "inspector"> & { hidden: boolean }): JSX.Element {
  const inventory = inspector.inventory.value;
  const planning = mode.current.value === "plan";
  const [text, setText] = useState("");
  const [source, setSource] = useState("");
  const [shown, setShown] = useState(PAGE);
  const found = useFound(inventory?.tools, text, source);
  const total = inventory?.tools.length ?? 0;
  const tools =
    text || source
      ? plural(total, "{found} of {n} tool", "{found} of {n} tools", { found: found.length })
      : plural(total, "{n} tool", "{n} tools");
  const opener = useRef<HTMLElement | null>(null);
  useLayoutEffect(() => setShown(PAGE), [text, source]);
  useLayoutEffect(() => {
    if (!hidden) opener.current?.focus();
  }, [hidden]);
  const choose = (event: MouseEvent, tool: ToolInfo): void => {
    opener.current = event.currentTarget as HTMLElement;
    inspector.chosen.value = tool;
  };
  return (
    <div class="scroller" hidden={hidden}>
      <div class="listing">
        <div class="listing-tools inspector-title">
          <strong>{t("Tools")}</strong>
          <span class="small muted" role="status">
            {inventory && (planning ? t("{tools} in Plan mode", { tools }) : tools)}
          </span>
        </div>
        <div>
          {inventory?.sources.map(
            (status) => status.problems.length > 0 && <Problems key={status.kind + status.name} source={status} />,
          )}
          <Grants inspector={inspector} />
        </div>
        <div class="listing-tools">
          <input
            type="search"
            class="field"
            aria-label={t("Filter")}
            placeholder={t("Name, origin, effect…")}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <select
            class="field"
            aria-label={t("Source")}
            value={source}
            onChange={(event) => setSource(event.currentTarget.value)}
          >
            <option value="">{t("All sources")}</option>
            {Object.entries(sourceNames()).map(([id, name]) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </div>
        {found.length === 0 ? (
          <p class="listing-note">{inventory ? t("No tool matches.") : t("Loading…")}</p>
        ) : (
          <ul class="tool-list" aria-label={t("Tools")}>
            {found.slice(0, shown).map((tool) => (
              <li key={tool.name}>
                <button type="button" onClick={(event) => choose(event, tool)}>
                  <code class="clipped">{visible(tool.name)}</code>
                  <EffectTag effect={tool.effect} />
                  <span class="clipped small">{visible(tool.description.slice(0, 200))}</span>
                  <span class="clipped small muted">
                    {sourceNames()[tool.source]} · {visible(tool.origin ?? tool.toolset ?? "")}
                  </span>
                </button>
              </li>
            ))}
          </ul>
        )}
        {found.length > shown && (
          <button type="button" class="button quiet" onClick={() => setShown(shown + 4 * PAGE)}>
            {t("Show more")}
          </button>
        )}
      </div>
    </div>
  );
}

/** The Tools tab. The list stays drawn behind a tool's page, and so keeps its filter. */
export function Inspector({ session, mode, inspector }: Parts<"session" | "mode" | "inspector">): JSX.Element {
  const agent = session.current.value;
  const chosen = inspector.chosen.value;
  useEffect(() => {
    if (agent) return inspector.watch(agent);
    void session.start();
    return undefined;
  }, [agent]);
  return (
    <>
      <ToolList mode={mode} inspector={inspector} hidden={chosen !== undefined} />
      {chosen && <ToolPage key={chosen.name} inspector={inspector} chosen={chosen} />}
    </>
  );
}
