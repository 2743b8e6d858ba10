import { Cell } from "../../panel/state/cell";
import type { Ide } from "../ide";
import { type Source, Workspace } from "../workspace";

/** The workspaces that are open side by side. */
export class Workspaces {
  readonly open: Cell<Workspace[]> = new Cell<Workspace[]>([]);
  readonly front: Cell<Workspace | undefined> = new Cell<Workspace | undefined>(undefined);
  readonly #ide: Ide;

  constructor(ide: Ide) {
    this.#ide = ide;
  }

  async add(source: Source): Promise<Workspace> {
    const workspace = new Workspace(this.#ide, typeof source === "string" ? source : source.name, source);
    this.open.value = [...this.open.value, workspace];
    this.front.value = workspace;
    return workspace;
  }
}
