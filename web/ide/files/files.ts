import { Cell } from "../../panel/state/cell";
import type { Workspace } from "../workspace";

/** What the workspace holds, on disk and staged. */
export class Files {
  /** Every file that is not ignored, for quick open and mentions. */
  readonly paths: Cell<string[]> = new Cell<string[]>([]);
  /** The checked-out branch, if the workspace is a repository. */
  readonly branch: Cell<string | undefined> = new Cell<string | undefined>(undefined);
  readonly workspace: Workspace;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  /** Brings `paths` up to date. */
  async load(): Promise<void> {}
}
