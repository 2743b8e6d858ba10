import { startBrowser } from "./browser/service";
import { serveSigns } from "./host/signs";
import { startPairing } from "./pairing/service";
import { startClock } from "./tasks/clock";

serveSigns();
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
startBrowser();
startPairing();
startClock();
