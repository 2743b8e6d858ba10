import { language, plural, t } from "../../ui/i18n/language";
import type { Schedule } from "./schedule";
import type { Outcome } from "./stored";

export const WEEK: number[] = [1, 2, 3, 4, 5, 6, 0];

export function dayName(day: number): string {
  // 2023 began on a Sunday.
  return new Date(2023, 0, 1 + day).toLocaleDateString(language.value, { weekday: "short" });
}

const locale = (): string => (navigator.language.startsWith(language.value) ? navigator.language : language.value);

export function dayAndTime(time: number): string {
  return new Date(time).toLocaleString(locale(), {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}

export function scheduleWords(schedule: Schedule): string {
  if (schedule.kind === "manual") return t("When I run it");
  if (schedule.kind === "once") return t("Once");
  if (schedule.kind === "every") {
    const { minutes } = schedule;
    return minutes % 60 === 0
      ? plural(minutes / 60, "Every hour", "Every {n} hours")
      : plural(minutes, "Every minute", "Every {n} minutes");
  }
  const time = new Date(`2023-01-01T${schedule.time}`).toLocaleTimeString(locale(), { timeStyle: "short" });
  if (schedule.kind === "daily") return t("Daily at {time}", { time });
  const days = new Intl.ListFormat(language.value, { style: "narrow" }).format(schedule.days.map(dayName));
  return t("{days} at {time}", { days, time });
}

export function outcomeWords(outcome: Outcome): string {
  return {
    running: t("Running"),
    waiting: t("Waiting for you"),
    done: t("Done"),
    limit: t("Reached a limit"),
    failed: t("Failed"),
    stopped: t("Stopped"),
    unanswered: t("Not answered in time"),
    interrupted: t("Cut short"),
  }[outcome];
}
