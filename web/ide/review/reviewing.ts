import { Cell } from "../../panel/state/cell";
import type { Workspace } from "../workspace";

/** Where the person is in the staged changes. */
export class Reviewing {
  readonly path: Cell<string | undefined> = new Cell<string | undefined>(undefined);
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** Brings a staged change to the front. */
  select(path: string): void {
    this.path.value = path;
    this.#workspace.show("review");
  }
}
