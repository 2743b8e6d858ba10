// The service worker's part: an offscreen document cannot reach the toolbar or the notifications.
import { serve } from "../worker-calls";

const PREFIX = "conversation/";

const signs = {
  async badge(count: number, waiting: boolean): Promise<void> {
    await Promise.all([
      chrome.action.setBadgeBackgroundColor({ color: waiting ? "#b3261e" : "#0b6b7a" }),
      chrome.action.setBadgeText({ text: count > 0 ? String(count) : "" }),
    ]);
  },
  /** An empty title takes the conversation's notification away. */
  async notify(conversation: string, title: string, message: string): Promise<void> {
    const id = PREFIX + conversation;
    if (title) await chrome.notifications.create(id, { type: "basic", iconUrl: "icon-128.png", title, message });
    else await chrome.notifications.clear(id);
  },
};

export type Signs = typeof signs;

export function serveSigns(): void {
  serve("signs", signs);
  chrome.notifications.onClicked.addListener((id) => {
    if (!id.startsWith(PREFIX)) return;
    // Only a gesture opens a side panel. A callback keeps the click's, and a promise would lose it.
    chrome.windows.getLastFocused((window) => {
      chrome.sidePanel
        .open({ windowId: window?.id ?? -1 })
        .catch(() => chrome.windows.create({ url: "side-panel.html" }));
    });
  });
}
