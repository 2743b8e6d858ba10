import { t } from "../../ui/i18n/language";
import type { Tab } from "../../ui/tabs";
import { tasksTab } from "../tasks/view";
import { Sites } from "./sites";

/** The side panel's own views, after Chat and Changes. */
export const extensionTabs: Tab[] = [tasksTab, { id: "sites", label: () => t("Sites"), view: Sites, icon: "shield" }];
