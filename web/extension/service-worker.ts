import { serveSigns } from "./host/signs";

serveSigns();
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
