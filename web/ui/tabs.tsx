import type { JSX } from "preact";
import { Chat } from "./chat/views/chat";
import { Recipes } from "./chat/views/recipes";
import { t } from "./i18n/language";
import type { IconName } from "./kit/icon";
import { ChangeCount, Changes } from "./review/views/changes";
import { Audit } from "./settings/views/audit";
import { Inspector } from "./settings/views/inspector";
import { Settings } from "./settings/views/settings";
import type { Store } from "./store";

export interface Tab {
  id: string;
  label(): string;
  view: JSX.Element;
  /** Drawn after the label. */
  badge?: JSX.Element;
  /** A tab with an icon is tucked away: it shows the icon in place of its label. */
  icon?: IconName;
}

/** The shared views, in the order of their tabs. */
export function sharedTabs(store: Store): Tab[] {
  const { problems, session, mode, model, recipes, review, inspector, front, modelSwitch } = store;
  return [
    { id: "chat", label: () => t("Chat"), view: <Chat store={store} /> },
    {
      id: "changes",
      label: () => t("Changes"),
      view: <Changes session={session} review={review} />,
      badge: <ChangeCount review={review} />,
    },
    { id: "recipes", label: () => t("Recipes"), view: <Recipes recipes={recipes} />, icon: "play" },
    { id: "tools", label: () => t("Tools"), view: <Inspector {...{ session, mode, inspector }} />, icon: "tool" },
    { id: "audit", label: () => t("Audit log"), view: <Audit problems={problems} session={session} />, icon: "log" },
    {
      id: "settings",
      label: () => t("Model settings"),
      view: <Settings {...{ problems, front, model, modelSwitch }} />,
      icon: "sliders",
    },
  ];
}
