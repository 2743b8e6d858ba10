import type { Command } from "../shell/commands";
import type { Pane } from "../shell/view";

export const editorCommands: Command[] = [];

export const EditorArea: Pane = () => null;
