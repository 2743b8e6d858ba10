import { t } from "../../panel/language";
import { EditorArea, editorCommands } from "../editor/area";
import type { View } from "../shell/view";

export const filesView: View = {
  id: "files",
  label: () => t("Files"),
  icon: "files",
  side: () => null,
  main: EditorArea,
  commands: editorCommands,
};

export const searchView: View = {
  id: "search",
  label: () => t("Search"),
  icon: "search",
  side: () => null,
  main: EditorArea,
  commands: [],
};
