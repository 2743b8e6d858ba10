// A runner's global setup runs once for all its files. Sandboxes share no process, so here each runs it.
import type { Rules } from "../runtime/loader/rules";
import type { Node } from "../runtime/node";

const reason: string =
  "It uses the file system, and ran for each test file where the runner runs it once, so tests may have seen other files.";

/** Rules for the setup's loader. Variables and provided values come out alike each time, and files may not. */
export function watchingSetup(node: Node, isShared: boolean): Pick<Rules, "mock"> {
  return {
    mock({ id = "" }) {
      if (isShared && /^node:fs(\/|$)/.test(id)) node.report({ type: "notRun", setting: "globalSetup", reason });
      return undefined;
    },
  };
}
