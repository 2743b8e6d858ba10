import "./review.css";
import "./diff.css";
import { t } from "../../ui/i18n/language";
import type { View } from "../shell/view";
import { commands } from "./actions";
import { ReviewBadge, ReviewList } from "./list";
import { ReviewPane } from "./pane";

export const reviewView: View = {
  id: "review",
  label: () => t("Review"),
  icon: "diff",
  side: ReviewList,
  main: ReviewPane,
  badge: ReviewBadge,
  commands,
};
