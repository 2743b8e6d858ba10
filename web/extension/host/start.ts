/** Starts the offscreen document, unless it runs. For the service worker and the side panel. */
export async function startHost(): Promise<void> {
  // Chrome refuses a second one, even while the first is loading.
  await navigator.locks.request("tabkeel/host/starting", async () => {
    if (await chrome.offscreen.hasDocument()) return;
    await chrome.offscreen.createDocument({
      url: "host.html",
      reasons: ["WORKERS"],
      justification: "The agent runs in a Worker, and goes on when the side panel is closed.",
    });
  });
}
