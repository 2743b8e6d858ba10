import type { Tab } from "../../panel/views/tabs";

/** The side panel's own views, after Chat and Changes. */
export const extensionTabs: Tab[] = [];
