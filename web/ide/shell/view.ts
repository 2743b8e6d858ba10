import type { ComponentType } from "preact";
import type { IconName } from "../../ui/kit/icon";
import type { ViewId, Workspace } from "../workspace";
import type { Command } from "./commands";

export type Pane = ComponentType<{ workspace: Workspace }>;

/** A button of the rail, and what it shows. */
export interface View {
  id: ViewId;
  label(): string;
  icon: IconName;
  side: Pane;
  main: Pane;
  /** Drawn on the button. */
  badge?: Pane;
  commands: Command[];
}
