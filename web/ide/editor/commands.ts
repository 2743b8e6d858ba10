import { t } from "../../ui/i18n/language";
import type { Command } from "../shell/commands";
import type { Workspace } from "../workspace";
import type { Tab } from "./tab";

/** A command for the tab in front, which is brought into sight first. */
function onFront(run: (tab: Tab, workspace: Workspace) => unknown): Command["run"] {
  return async (workspace) => {
    const { front } = workspace.editors;
    if (!front) return;
    await workspace.editors.open(front.path);
    await new Promise(requestAnimationFrame);
    await run(front, workspace);
  };
}

function turn(step: number): Command["run"] {
  return ({ editors }) => {
    const tab = editors.neighbour(step);
    return tab && editors.open(tab.path);
  };
}

async function save({ editors }: Workspace): Promise<void> {
  const { front } = editors;
  await front?.save();
  if (front?.state.value.problem || front?.state.value.drift === "conflict") await editors.open(front.path);
}

export const editorCommands: Command[] = [
  { title: () => t("Save"), keys: "Mod+S", run: save },
  { title: () => t("Save all"), keys: "Mod+Alt+S", run: ({ editors }) => editors.saveAll() },
  { title: () => t("Close tab"), keys: "Alt+W", run: ({ editors }) => editors.front && editors.close(editors.front) },
  { title: () => t("Close all tabs"), run: ({ editors }) => editors.closeAll() },
  { title: () => t("Next tab"), keys: "Alt+PageDown", run: turn(1) },
  { title: () => t("Previous tab"), keys: "Alt+PageUp", run: turn(-1) },
  { title: () => t("Find and replace"), run: onFront(({ state }) => state.value.buffer?.find()) },
  { title: () => t("Go to line"), run: onFront(({ state }) => state.value.buffer?.askForLine()) },
];
