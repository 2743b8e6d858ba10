import { t } from "../../panel/language";
import type { View } from "../shell/view";

export const previewView: View = {
  id: "preview",
  label: () => t("Preview"),
  icon: "play",
  side: () => null,
  main: () => null,
  commands: [],
};
