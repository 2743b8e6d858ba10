import type { ComponentType } from "preact";
import { Chat } from "./chat/views/chat";
import { Recipes } from "./chat/views/recipes";
import { t } from "./i18n/language";
import type { IconName } from "./kit/icon";
import { ChangeCount, Changes } from "./review/views/changes";
import type { Store } from "./session/store";
import { Audit } from "./settings/views/audit";
import { Inspector } from "./settings/views/inspector";
import { Settings } from "./settings/views/settings";

export interface Tab {
  id: string;
  label(): string;
  view: ComponentType<{ store: Store }>;
  /** Drawn after the label. */
  badge?: ComponentType<{ store: Store }>;
  /** A tab with an icon is tucked away: it shows the icon in place of its label. */
  icon?: IconName;
}

/** The panel's views, in the order of their tabs. */
export const tabs: Tab[] = [
  { id: "chat", label: () => t("Chat"), view: Chat },
  { id: "changes", label: () => t("Changes"), view: Changes, badge: ChangeCount },
  { id: "recipes", label: () => t("Recipes"), view: Recipes, icon: "play" },
  { id: "tools", label: () => t("Tools"), view: Inspector, icon: "tool" },
  { id: "audit", label: () => t("Audit log"), view: Audit, icon: "log" },
  { id: "settings", label: () => t("Model settings"), view: Settings, icon: "sliders" },
];
