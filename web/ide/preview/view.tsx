import "./preview.css";
import { t } from "../../ui/i18n/language";
import type { View } from "../shell/view";
import { PreviewSide } from "./side";
import { PreviewMain } from "./stage";

export const previewView: View = {
  id: "preview",
  label: () => t("Preview"),
  icon: "play",
  side: PreviewSide,
  main: PreviewMain,
  commands: [
    { title: () => t("Start or reload the preview"), run: ({ preview }) => preview.start() },
    { title: () => t("Stop the preview"), run: ({ preview }) => preview.stop() },
    { title: () => t("Send the preview's console to the agent"), run: ({ preview }) => preview.sendToAgent() },
  ],
};
