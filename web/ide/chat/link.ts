import { onChange } from "../../ui/kit/on-change";
import type { Workspace } from "../workspace";

/** Sends the chat's ways out to the IDE's own views, since its pane has no tabs. */
export function linkChat(workspace: Workspace): void {
  const { store } = workspace;
  store.chat.keepDraft(workspace.key);
  store.chat.openFile = (path, line) => void workspace.editors.open(path, line);
  store.recipes.offered = false;
  onChange(store.front.view, () => {
    const wanted = store.front.view.value;
    if (wanted === "changes") workspace.show("review");
    if (wanted === "settings") {
      workspace.ide.settings.section.value = "models";
      workspace.show("settings");
    }
    store.front.view.value = "chat";
  });
}
