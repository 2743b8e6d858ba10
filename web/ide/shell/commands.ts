import { Cell } from "../../panel/state/cell";
import type { Workspace } from "../workspace";

/** A row of the command palette. */
export interface Command {
  /** A function, since the language can change. */
  title(): string;
  /** As in "Mod+Shift+F", where Mod is ⌘ on a Mac and Ctrl elsewhere. */
  keys?: string;
  run(workspace: Workspace): unknown;
}

export class Commands {
  readonly all: Cell<Command[]> = new Cell<Command[]>([]);
}
