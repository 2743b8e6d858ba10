import { startBrowser } from "./browser/service";
import { serveSigns } from "./host/signs";
import { startPairing } from "./pairing/service";
import { startClock } from "./tasks/clock";

serveSigns();
// A click that Chrome itself turns into opening the panel does not give activeTab, which screenshots need.
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: false });
chrome.action.onClicked.addListener(({ windowId }) => void chrome.sidePanel.open({ windowId }));
startBrowser();
startPairing();
startClock();
