import type { Phrases } from "../ui/i18n/language";
import { host } from "./host/zh";
import { pairing } from "./pairing/zh";
import { panel } from "./side-panel/zh";
import { tasks } from "./tasks/zh";

export const extensionPhrases: Phrases[] = [host, pairing, tasks, panel];
