// Reports a runner's events from within its sandbox.
import type { Node } from "../runtime/node";
import { failureOf } from "./failure";
import type { TestEvent } from "./runner";

export type Report = (event: TestEvent) => void;

/** A test that met a limit of the sandbox fails by it, since a `catch` or a `throws` may have taken it for the code's. */
export function reporterOf(node: Node): Report {
  let loading = true;
  return (event) => {
    // Packages try what they may not have as they load.
    if (loading && event.type === "start" && event.titles.length) {
      node.limits.take();
      loading = false;
    }
    if (event.type !== "test" || event.status === "skipped") return node.report(event);
    const limit = node.limits.take();
    node.report(limit ? { ...event, status: "failed", failure: failureOf(limit) } : event);
  };
}
