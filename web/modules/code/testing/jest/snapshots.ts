// Keeps a test file's snapshots.
import type { SnapshotState } from "jest-snapshot";
import type { Node } from "../../runtime/node";
import type { RunRequest, TestEvent } from "../runner";
import type { Settings } from "./settings";

const headerBefore30: string = "// Jest Snapshot v1, https://goo.gl/fbAQLP";

/** Writes only what is new or updated. Jest would also rewrite a file for its header or its order. */
export async function saveSnapshots(node: Node, request: RunRequest<Settings>, state: SnapshotState): Promise<void> {
  const report = (event: TestEvent): void => node.report(event);
  const inline = (Reflect.get(state, "_inlineSnapshots") as unknown[]).splice(0).length;
  if (inline > 0) {
    const reason = `Inline snapshots are compared but not written here, and ${request.files[0].slice(1)} awaits ${inline}.`;
    report({ type: "notRun", setting: "toMatchInlineSnapshot", reason });
  }
  const count = state.added + state.updated - inline;
  if (count <= 0) return;
  const file = Reflect.get(state, "snapshotPath") as string;
  report({ type: "snapshot", file, count });
  if (!request.mayWrite) return;
  state.save();
  if (request.settings.major >= 30) return;
  const text = await node.fs.promises.readFile(file, "utf8");
  await node.fs.promises.writeFile(file, text.replace(/^.*/, headerBefore30));
}
