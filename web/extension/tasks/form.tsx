import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Mode } from "../../sdk/agent";
import { t } from "../../ui/i18n/language";
import type { Parts } from "../../ui/store";
import type { Draft } from "./draft";
import { dayName, WEEK } from "./words";

interface FieldsProps {
  draft: Draft;
  set(change: Partial<Draft>): void;
}

type Typed = { currentTarget: { value: string } };

function When({ draft, set }: FieldsProps): JSX.Element {
  const { kind, days } = draft;
  const text = (name: keyof Draft) => ({
    value: String(draft[name]),
    required: true,
    onInput: ({ currentTarget }: Typed) => set({ [name]: currentTarget.value }),
  });
  const toggle = (day: number): void => set({ days: WEEK.filter((other) => days.includes(other) !== (other === day)) });
  return (
    <>
      <label for="task-when">{t("When")}</label>
      <select id="task-when" {...text("kind")}>
        <option value="manual">{t("When I run it")}</option>
        <option value="once">{t("Once")}</option>
        <option value="every">{t("At an interval")}</option>
        <option value="daily">{t("Daily")}</option>
        <option value="weekly">{t("Weekly")}</option>
      </select>
      {kind === "once" && <input type="datetime-local" aria-label={t("Date and time")} {...text("at")} />}
      {kind === "every" && (
        <div class="form-row">
          <input type="number" min={1} max={9999} aria-label={t("Interval")} {...text("count")} />
          <select aria-label={t("Unit")} {...text("unit")}>
            <option value="1">{t("minutes")}</option>
            <option value="60">{t("hours")}</option>
          </select>
        </div>
      )}
      {kind === "weekly" && (
        <fieldset class="task-days" aria-label={t("Days")}>
          {WEEK.map((day) => (
            <label key={day} class="form-check">
              <input type="checkbox" checked={days.includes(day)} onInput={() => toggle(day)} />
              {dayName(day)}
            </label>
          ))}
        </fieldset>
      )}
      {(kind === "daily" || kind === "weekly") && <input type="time" aria-label={t("Time of day")} {...text("time")} />}
      {kind !== "manual" && (
        <p>
          {t(
            "It runs while the browser is open. A missed time runs once, at the next start. While you are away, it uses the sites and tools that you have allowed.",
          )}
        </p>
      )}
    </>
  );
}

/** The folders that the extension remembers, with the task's own first. */
function useFolders(
  { problems, session }: Parts<"problems" | "session">,
  own: Draft["folder"],
): FileSystemDirectoryHandle[] {
  const [folders, setFolders] = useState(own ? [own] : []);
  useEffect(() => {
    void problems.attempt(t("The folders could not be listed"), async () => {
      const { workspaces } = await session.agent();
      const [listed] = own ? await workspaces.list(own) : [];
      const others = (await workspaces.list()).flatMap(({ id, handle }) => (handle && id !== listed?.id ? handle : []));
      setFolders([...folders, ...others]);
    });
  }, []);
  return folders;
}

interface FormProps {
  editing: Signal<Draft | undefined>;
  save(draft: Draft, runNow: boolean): Promise<unknown>;
}

export function TaskForm({ problems, session, editing, save }: Parts<"problems" | "session"> & FormProps): JSX.Element {
  const draft = editing.value as Draft;
  const folders = useFolders({ problems, session }, draft.folder);
  const [saving, setSaving] = useState(false);
  const first = useRef<HTMLTextAreaElement>(null);
  useEffect(() => first.current?.focus(), []);
  const set = (change: Partial<Draft> | undefined): void => {
    editing.value = change && { ...(editing.value as Draft), ...change };
  };
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    if (saving) return;
    setSaving(true);
    await save(draft, event.submitter?.id === "task-run");
    setSaving(false);
  };
  return (
    <form class="settings" onSubmit={submit}>
      <strong class="settings-title">{draft.id ? t("Edit task") : t("New task")}</strong>
      <div class="form">
        <label for="task-prompt">{t("Prompt")}</label>
        <textarea
          id="task-prompt"
          class="task-prompt"
          ref={first}
          required
          value={draft.prompt}
          onInput={({ currentTarget }) => set({ prompt: currentTarget.value })}
        />
        <label for="task-name">{t("Name (optional)")}</label>
        <input
          id="task-name"
          type="text"
          maxLength={80}
          value={draft.name}
          onInput={({ currentTarget }) => set({ name: currentTarget.value })}
        />
        <div class="form-pair task-place">
          <label>
            {t("Workspace")}
            <select
              value={draft.folder ? folders.indexOf(draft.folder) : -1}
              onInput={({ currentTarget }) => set({ folder: folders[Number(currentTarget.value)] })}
            >
              <option value={-1}>{t("The browser's storage")}</option>
              {folders.map(({ name }, index) => (
                <option key={index} value={index}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <label>
            {t("Mode")}
            <select value={draft.mode} onInput={({ currentTarget }) => set({ mode: currentTarget.value as Mode })}>
              <option value="act">{t("Act")}</option>
              <option value="plan">{t("Plan")}</option>
            </select>
          </label>
        </div>
        <When draft={draft} set={set} />
        <div class="actions">
          <button type="button" class="button quiet form-first" onClick={() => set(undefined)}>
            {t("Cancel")}
          </button>
          <button type="submit" class={draft.id ? "button primary" : "button"}>
            {t("Save")}
          </button>
          {!draft.id && (
            <button type="submit" id="task-run" class="button primary">
              {t("Save and run")}
            </button>
          )}
        </div>
      </div>
    </form>
  );
}
