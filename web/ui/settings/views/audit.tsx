import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { AuditEntry } from "../../../sdk/types.gen";
import { subject } from "../../chat/views/tool-card";
import { plural, t } from "../../i18n/language";
import { moment, visible } from "../../i18n/words";
import { download } from "../../kit/download";
import { Empty } from "../../kit/empty";
import { Facts } from "../../kit/facts";
import { Fields } from "../../kit/fields";
import { Fold } from "../../kit/fold";
import type { Parts } from "../../store";

const PAGE = 50;
/** How many of the newest entries are read at first. */
const BATCH = 1000;

const KINDS: Record<string, (entry: AuditEntry) => boolean> = {
  "All calls": () => true,
  "Not ok": ({ outcome }) => outcome !== "ok",
  Asked: ({ approval }) => Boolean(approval),
  "Not reads": ({ effect }) => effect !== "read",
};

/** The newest entries first, read again as calls end. */
function useEntries({ problems, session }: Parts<"problems" | "session">, limit: number): AuditEntry[] | undefined {
  const [entries, setEntries] = useState<AuditEntry[]>();
  const current = session.current.value;
  useEffect(() => {
    let live = true;
    let timer = 0;
    const read = async (): Promise<void> => {
      timer = 0;
      try {
        const read = await (await session.agent()).audit({ limit });
        if (live) setEntries(read.reverse());
      } catch (error) {
        if (live) problems.report(t("The audit log could not be read"), error);
      }
    };
    void read();
    const off = current?.on("*", ({ type }) => {
      if (["tool_execution_end", "subagent", "conversation"].includes(type)) timer ||= window.setTimeout(read, 500);
    });
    return () => {
      live = false;
      clearTimeout(timer);
      off?.();
    };
  }, [current, limit]);
  return entries;
}

function Row({ entry }: { entry: AuditEntry }): JSX.Element {
  const { tool, args, outcome, time } = entry;
  const summary = (
    <>
      <span class="tool-name clipped">{visible(tool)}</span>
      <span class="tool-subject clipped">{subject(tool, args)}</span>
      {outcome !== "ok" && <span class="tag danger">{outcome.replaceAll("_", " ")}</span>}
      <span class="audit-time small muted">{moment(time)}</span>
    </>
  );
  return (
    <Fold class="tool-card" summary={summary}>
      <Facts
        facts={{
          [t("Time")]: new Date(time).toLocaleString(),
          [t("Caller")]: entry.agent ? t("sub-agent {id}", { id: entry.agent }) : entry.caller,
          [t("Effect")]: entry.effect,
          [t("Origin")]: entry.origin,
          [t("Rule")]: entry.rule,
          [t("Approval")]: entry.approval,
          [t("Outcome")]: t("{outcome}, after {duration} ms", { outcome, duration: entry.durationMs }),
          [t("Conversation")]: entry.conversation,
        }}
      />
      <span class="caption">{entry.argsCut ? t("The start of the arguments") : t("Arguments")}</span>
      <Fields label={t("Arguments")} value={args} />
    </Fold>
  );
}

export function Audit({ problems, session }: Parts<"problems" | "session">): JSX.Element {
  const [limit, setLimit] = useState(BATCH);
  const [shown, setShown] = useState(PAGE);
  const [text, setText] = useState("");
  const [kind, setKind] = useState("All calls");
  const entries = useEntries({ problems, session }, limit);
  const found = useMemo(() => {
    const wanted = text.trim().toLowerCase();
    const holds = (entry: AuditEntry): boolean => JSON.stringify(Object.values(entry)).toLowerCase().includes(wanted);
    return entries?.filter((entry) => KINDS[kind]?.(entry) && (!wanted || holds(entry))) ?? [];
  }, [entries, text, kind]);
  const partial = entries?.length === limit;
  const save = (): Promise<boolean> =>
    problems.attempt(t("The audit log was not exported"), async () =>
      download(await (await session.agent()).exportAudit(), "audit.jsonl"),
    );
  if (entries?.length === 0) {
    return (
      <Empty icon="log" title={t("No calls yet")}>
        <p>{t("Every tool call in this workspace is recorded here, refused ones too.")}</p>
      </Empty>
    );
  }
  return (
    <div class="scroller">
      <div class="listing">
        <div class="listing-tools">
          <strong>{t("Audit log")}</strong>
          <span class="small muted">
            {entries &&
              (partial
                ? plural(found.length, "{n} call of the newest {limit}", "{n} calls of the newest {limit}", { limit })
                : plural(found.length, "{n} call", "{n} calls"))}
          </span>
          <button type="button" class="button" title={t("The whole log, as JSON Lines")} onClick={save}>
            {t("Export")}
          </button>
        </div>
        <div class="listing-tools">
          <input
            type="search"
            class="field"
            aria-label={t("Filter")}
            placeholder={t("Tool, path, rule…")}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <select
            class="field"
            aria-label={t("Kind")}
            value={kind}
            onChange={(event) => setKind(event.currentTarget.value)}
          >
            <option value="All calls">{t("All calls")}</option>
            <option value="Not ok">{t("Not ok")}</option>
            <option value="Asked">{t("Asked")}</option>
            <option value="Not reads">{t("Not reads")}</option>
          </select>
        </div>
        {found.length === 0 && <p class="listing-note">{entries ? t("No call matches.") : t("Loading…")}</p>}
        <div>
          {found.slice(0, shown).map((entry) => (
            <Row key={`${entry.time}/${entry.id}`} entry={entry} />
          ))}
        </div>
        {found.length > shown && (
          <button type="button" class="button quiet" onClick={() => setShown(shown + PAGE)}>
            {t("Show more")}
          </button>
        )}
        {found.length <= shown && partial && (
          <button type="button" class="button quiet" onClick={() => setLimit(limit * 4)}>
            {t("Look further back")}
          </button>
        )}
      </div>
    </div>
  );
}
