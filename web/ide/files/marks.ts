import type { Change } from "../../sdk/types.gen";
import { folderOf } from "./paths";

export type State = "added" | "untracked" | "modified" | "deleted" | "moved" | "conflict";

/** The state of each changed path. A folder has the state that its contents share, or else "modified". */
export type Marks = ReadonlyMap<string, State>;

function rolledUp(states: [string, State][]): Marks {
  const marks = new Map(states);
  for (const [path, state] of states) {
    const inherited = state === "deleted" || state === "moved" ? "modified" : state;
    for (let folder = folderOf(path); folder; folder = folderOf(folder)) {
      const other = marks.get(folder) ?? inherited;
      marks.set(
        folder,
        other === inherited || other === "conflict" ? other : state === "conflict" ? state : "modified",
      );
    }
  }
  return marks;
}

const KINDS: Record<Change["kind"], State> = { create: "added", modify: "modified", delete: "deleted", move: "moved" };

export function stagedMarks(changes: Change[]): Marks {
  return rolledUp(changes.map(({ path, kind, conflict }) => [path, conflict ? "conflict" : KINDS[kind]]));
}

/** Reads the two letters of `git status --short`. */
function gitState(status: string): State {
  if (/U|AA|DD/.test(status)) return "conflict";
  if (status === "??") return "untracked";
  if (status.includes("D")) return "deleted";
  return status.includes("A") ? "added" : "modified";
}

export function gitMarks(files: { path: string; status: string }[]): Marks {
  return rolledUp(files.map(({ path, status }) => [path.replace(/\/$/, ""), gitState(status)]));
}
