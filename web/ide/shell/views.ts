import { filesView, searchView } from "../files/view";
import { previewView } from "../preview/view";
import { reviewView } from "../review/view";
import { settingsView } from "../settings/view";
import type { View } from "./view";

/** In the order of the rail. */
export const views: View[] = [filesView, searchView, reviewView, previewView, settingsView];
