import { t } from "../../panel/language";
import type { View } from "../shell/view";

export const reviewView: View = {
  id: "review",
  label: () => t("Review"),
  icon: "diff",
  side: () => null,
  main: () => null,
  commands: [],
};
