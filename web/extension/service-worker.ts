import { startBrowser } from "./browser/service";
import { serveSigns } from "./host/signs";

serveSigns();
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
startBrowser();
