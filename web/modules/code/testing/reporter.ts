// Reports a runner's events from within its sandbox.
import type { Node } from "../runtime/node";
import { failureOf } from "./failure";
import type { TestEvent } from "./runner";

export type Report = (event: TestEvent) => void;

const otherZone: string = "The tests ran in the browser's time zone, which a program cannot change.";
const { DateTimeFormat } = Intl;

/** A test that met a limit of the sandbox fails by it, since a `catch` or a `throws` may have taken it for the code's. */
export function reporterOf(node: Node, { overlapping }: { overlapping?: boolean } = {}): Report {
  let loading = true;
  return (event) => {
    // Packages try what they may not have as they load.
    if (loading && event.type === "start" && event.titles.length) {
      node.limits.take();
      loading = false;
      const zone = node.process.env.TZ;
      if (zone && !keepsTimeOf(zone)) node.report({ type: "notRun", setting: "TZ", reason: otherZone });
    }
    if (event.type !== "test" || event.status === "skipped") return node.report(event);
    const limit = node.limits.take();
    // Of tests that run at once, any may have met it.
    if (limit && overlapping) node.report({ type: "notRun", file: event.file, reason: limit.message });
    node.report(limit && !overlapping ? { ...event, status: "failed", failure: failureOf(limit) } : event);
  };
}

function keepsTimeOf(zone: string): boolean {
  const hours = (timeZone?: string): string => {
    const format = new DateTimeFormat("en", { timeZone, dateStyle: "short", timeStyle: "short" });
    return ["2024-01-15", "2024-07-15"].map((day) => format.format(Date.parse(day))).join();
  };
  try {
    return hours(zone) === hours();
  } catch {
    // Node also takes POSIX's forms, such as "UTC+3".
    return false;
  }
}
