import type { Workspace } from "../workspace";

/** A row of the command palette. */
export interface Command {
  /** A function, since the language can change. */
  title(): string;
  /** As in "Mod+Shift+F", where Mod is ⌘ on a Mac and Ctrl elsewhere. */
  keys?: string;
  run(workspace: Workspace): unknown;
}
