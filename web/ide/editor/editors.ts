import { Cell } from "../../panel/state/cell";
import type { Workspace } from "../workspace";

/** The files that are open in tabs. */
export class Editors {
  /** The path of the tab in front. */
  readonly active: Cell<string | undefined> = new Cell<string | undefined>(undefined);
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** Brings a file to the front. Lines count from 1. */
  async open(path: string, _line?: number): Promise<void> {
    this.active.value = path;
    if (this.#workspace.view.value !== "search") this.#workspace.show("files");
  }

  /** The user has renamed a file or a folder. */
  moved(_from: string, _to: string): void {}
}
