import { t } from "../../ui/i18n/language";
import { EditorArea, editorCommands } from "../editor/area";
import type { View } from "../shell/view";
import { startNew } from "./actions";
import { FilesPane } from "./files-pane";
import { quickOpen } from "./quick-open";
import { SearchPane } from "./search-pane";
import { chooseUploads } from "./upload";

export const filesView: View = {
  id: "files",
  label: () => t("Files"),
  icon: "files",
  side: FilesPane,
  main: EditorArea,
  commands: [
    { title: () => t("Go to file"), keys: "Mod+P", run: quickOpen },
    { title: () => t("New file"), run: (workspace) => startNew(workspace, "file") },
    { title: () => t("New folder"), run: (workspace) => startNew(workspace, "folder") },
    { title: () => t("Upload files…"), run: (workspace) => chooseUploads(workspace, "") },
    { title: () => t("Refresh the files"), run: ({ files }) => files.changed([]) },
    ...editorCommands,
  ],
};

export const searchView: View = {
  id: "search",
  label: () => t("Search"),
  icon: "search",
  side: SearchPane,
  main: EditorArea,
  commands: [
    {
      title: () => t("Search in files"),
      keys: "Mod+Shift+F",
      run(workspace) {
        workspace.show("search", "side");
        workspace.files.search.wantsFocus.value = true;
      },
    },
  ],
};
