import type { ComponentType } from "preact";
import type { Store } from "../state/store";
import { ChangeCount, Changes } from "./changes";
import { Conversation } from "./conversation";
import type { IconName } from "./icon";
import { Settings } from "./settings";

export interface Tab {
  id: string;
  label: string;
  view: ComponentType<{ store: Store }>;
  /** Drawn after the label. */
  badge?: ComponentType<{ store: Store }>;
  /** A tab with an icon is tucked away: it shows the icon in place of its label. */
  icon?: IconName;
}

/** The panel's views, in the order of their tabs. */
export const tabs: Tab[] = [
  { id: "chat", label: "Chat", view: Conversation },
  { id: "changes", label: "Changes", view: Changes, badge: ChangeCount },
  { id: "settings", label: "Model settings", view: Settings, icon: "sliders" },
];
