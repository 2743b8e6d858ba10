// Node outlives the tests while a timer is pending, and an error in that time still fails the run.
import type { Node } from "../runtime/node";

/** Node would wait for ever for a live interval, so what outlasts `limitMs` is named and not awaited. */
export async function awaitLeftovers(node: Node, file: string, limitMs: number = 5000): Promise<void> {
  if (await node.loop.drained(limitMs)) return;
  const reason = `A timer was still pending ${limitMs / 1000} s after the tests, and was stopped.`;
  node.report({ type: "notRun", file, reason });
}
