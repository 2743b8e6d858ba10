import { Cell } from "../../panel/state/cell";
import type { Workspace } from "../workspace";

/** What the workspace holds, on disk and staged. */
export class Files {
  /** Every file that is not ignored, for quick open and mentions. */
  readonly paths: Cell<string[]> = new Cell<string[]>([]);
  readonly workspace: Workspace;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }
}
