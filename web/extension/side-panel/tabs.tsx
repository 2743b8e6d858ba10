import { t } from "../../ui/i18n/language";
import type { Store } from "../../ui/store";
import type { Tab } from "../../ui/tabs";
import { Queue } from "../tasks/queue";
import { Tasks, WaitingCount } from "../tasks/view";
import { showConversation } from "./show-conversation";
import { Sites } from "./sites";

/** The side panel's own views, after Chat and Changes. */
export function extensionTabs(store: Store): Tab[] {
  const { problems, session, mode, folders, inspector } = store;
  const queue = new Queue({ problems, folders, mode }, (place) => showConversation(store, place));
  return [
    {
      id: "tasks",
      label: () => t("Tasks"),
      view: <Tasks problems={problems} session={session} queue={queue} />,
      badge: <WaitingCount queue={queue} />,
      icon: "clock",
    },
    { id: "sites", label: () => t("Sites"), view: <Sites {...{ problems, session, inspector }} />, icon: "shield" },
  ];
}
