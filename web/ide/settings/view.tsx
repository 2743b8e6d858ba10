import { t } from "../../panel/language";
import type { View } from "../shell/view";

export const settingsView: View = {
  id: "settings",
  label: () => t("Settings"),
  icon: "sliders",
  side: () => null,
  main: () => null,
  commands: [],
};
