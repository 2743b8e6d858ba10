import { t } from "../../ui/i18n/language";
import { failure } from "../../ui/kit/problem";
import { MINUTE, type Schedule } from "./schedule";
import type { Plan, Task } from "./stored";

/** A task as its form holds it, with the fields of every kind of schedule. */
export interface Draft extends Omit<Plan, "schedule"> {
  id?: string;
  kind: Schedule["kind"];
  at: string;
  count: string;
  /** In minutes. */
  unit: string;
  time: string;
  days: number[];
}

/** As an input of the type datetime-local has it. */
function localText(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}

export function draftOf({ id, name, prompt, folder, mode, schedule }: Plan & { id?: string }): Draft {
  const defaults = { at: Date.now() + 60 * MINUTE, minutes: 60, time: "09:00", days: [1] };
  const { kind, at, minutes, time, days } = { ...defaults, ...schedule };
  const unit = minutes % 60 === 0 ? 60 : 1;
  const when = { kind, at: localText(at), count: String(minutes / unit), unit: String(unit), time, days };
  return { id, name, prompt, folder, mode, ...when };
}

/** Gives `before` itself if the form left it alone, so that an edit does not move the next run. */
function scheduleOf({ kind, at, count, unit, time, days }: Draft, before?: Schedule): Schedule {
  const unlessSame = (schedule: Schedule): Schedule =>
    before && JSON.stringify(schedule) === JSON.stringify(before) ? before : schedule;
  switch (kind) {
    case "manual":
      return { kind };
    case "once":
      if (before?.kind === kind && localText(before.at) === at) return before;
      if (Date.parse(at) > Date.now()) return { kind, at: Date.parse(at) };
      throw failure(t("That time has passed."), t("Choose a later one."));
    case "every": {
      const minutes = Number(count) * Number(unit);
      return before?.kind === kind && before.minutes === minutes ? before : { kind, minutes, from: Date.now() };
    }
    case "daily":
      return unlessSame({ kind, time });
    case "weekly":
      if (days.length > 0) return unlessSame({ kind, time, days });
      throw failure(t("No day is chosen."), t("Choose at least one."));
  }
}

/** Throws what the form's own constraints cannot catch. */
export function planOf(draft: Draft, before?: Task): Plan {
  const prompt = draft.prompt.trim();
  if (!prompt) throw failure(t("The prompt is empty."), t("Write what the agent should do."));
  const name = draft.name.trim() || [...prompt.split("\n", 1)[0]].slice(0, 80).join("");
  return { name, prompt, folder: draft.folder, mode: draft.mode, schedule: scheduleOf(draft, before?.schedule) };
}
