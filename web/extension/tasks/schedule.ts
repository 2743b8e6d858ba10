/** When a task runs by itself. Instants are in milliseconds, `time` is local "HH:MM", and day 0 is Sunday. */
export type Schedule =
  | { kind: "manual" }
  | { kind: "once"; at: number }
  | { kind: "every"; minutes: number; from: number }
  | { kind: "daily"; time: string }
  | { kind: "weekly"; time: string; days: number[] };

export const MINUTE = 60_000;

/**
 * The first time strictly after `after`, if there is one. A local time that the clocks skip comes
 * as much later as they jumped, and one that they repeat counts only the first time.
 */
export function nextRun(schedule: Schedule, after: number): number | undefined {
  if (schedule.kind === "manual") return undefined;
  if (schedule.kind === "once") return schedule.at > after ? schedule.at : undefined;
  if (schedule.kind === "every") {
    const period = schedule.minutes * MINUTE;
    return schedule.from + (Math.floor((after - schedule.from) / period) + 1) * period;
  }
  const [hour, minute] = schedule.time.split(":").map(Number);
  const today = new Date(after);
  // Yesterday counts too, since a skipped time can move past midnight.
  for (let ahead = -1; ahead <= 7; ahead++) {
    const at = (hours: number, minutes: number): Date =>
      new Date(today.getFullYear(), today.getMonth(), today.getDate() + ahead, hours, minutes);
    const time = at(hour, minute).getTime();
    if (time > after && (schedule.kind === "daily" || schedule.days.includes(at(12, 0).getDay()))) return time;
  }
  return undefined;
}
