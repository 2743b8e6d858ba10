import type { Phrases } from "../panel/language";
import { host } from "./host/zh";
import { panel } from "./panel/zh";

export const extensionPhrases: Phrases[] = [host, panel];
