import { expect, test } from "@playwright/test";
import { nextRun, type Schedule } from "./schedule.ts";

const daily = (time: string): Schedule => ({ kind: "daily", time });
const weekly = (time: string, ...days: number[]): Schedule => ({ kind: "weekly", time, days });
const every = (minutes: number, from: string): Schedule => ({ kind: "every", minutes, from: Date.parse(from) });
const noon: Schedule = { kind: "once", at: Date.parse("2026-05-01T12:00Z") };

test("the next run follows the local clock", () => {
  const york = "America/New_York";
  const rows: [string, string, Schedule, string, string?][] = [
    ["by hand", "UTC", { kind: "manual" }, "2026-05-01T11:00Z"],
    ["once", "UTC", noon, "2026-05-01T11:59Z", "2026-05-01T12:00Z"],
    ["once only", "UTC", noon, "2026-05-01T12:00Z"],
    ["an interval", "UTC", every(15, "2026-05-01T10:07Z"), "2026-05-01T10:07Z", "2026-05-01T10:22Z"],
    ["missed intervals", "UTC", every(15, "2026-05-01T10:07Z"), "2026-05-09T10:10Z", "2026-05-09T10:22Z"],
    ["elapsed hours", york, every(1440, "2026-03-07T09:00-05:00"), "2026-03-07T10:00-05:00", "2026-03-08T10:00-04:00"],
    ["later today", "Asia/Shanghai", daily("07:00"), "2026-05-01T06:59+08:00", "2026-05-01T07:00+08:00"],
    ["next year", "Asia/Shanghai", daily("00:00"), "2026-12-31T00:00+08:00", "2027-01-01T00:00+08:00"],
    ["a leap day", "UTC", daily("09:00"), "2028-02-28T10:00Z", "2028-02-29T09:00Z"],
    ["a short day", york, daily("09:00"), "2026-03-07T09:00-05:00", "2026-03-08T09:00-04:00"],
    ["a skipped time", york, daily("02:30"), "2026-03-08T01:00-05:00", "2026-03-08T03:30-04:00"],
    ["the day after it", york, daily("02:30"), "2026-03-08T03:30-04:00", "2026-03-09T02:30-04:00"],
    ["a repeated time", york, daily("01:30"), "2026-11-01T01:00-04:00", "2026-11-01T01:30-04:00"],
    ["not twice", york, daily("01:30"), "2026-11-01T01:10-05:00", "2026-11-02T01:30-05:00"],
    ["skipped past midnight", "America/Nuuk", weekly("23:30", 6), "2026-03-29T00:10-01:00", "2026-03-29T00:30-01:00"],
    ["the next chosen day", "UTC", weekly("09:00", 1, 5), "2026-05-01T09:00Z", "2026-05-04T09:00Z"],
    ["a week on", "Europe/Berlin", weekly("09:00", 0), "2026-10-18T09:00+02:00", "2026-10-25T09:00+01:00"],
  ];
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  for (const [name, zone, schedule, after, next] of rows) {
    process.env.TZ = zone;
    expect.soft(nextRun(schedule, Date.parse(after)), name).toBe(next && Date.parse(next));
  }
  process.env.TZ = timeZone;
});
