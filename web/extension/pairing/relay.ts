// The content script of a paired page. It decides nothing: the service worker checks each call.
import { type Answer, CALL, type Call, CHANGED } from "./protocol";

const LOST: Answer = {
  error: {
    code: "unavailable",
    message: "The Tabkeel extension did not answer.",
    hint: "Check that it is on and that this page is paired, then reload the page.",
  },
};

function relay({ source, data, ports: [page] }: MessageEvent<Call | undefined>): void {
  if (source !== window || data?.type !== CALL || !page) return;
  try {
    const worker = chrome.runtime.connect({ name: CALL });
    worker.onMessage.addListener((answer: Answer) => {
      page.postMessage(answer);
      worker.disconnect();
    });
    worker.onDisconnect.addListener(() => page.postMessage(LOST));
    page.onmessage = () => worker.disconnect();
    worker.postMessage(data);
  } catch {
    // The extension was turned off or updated under this page.
    page.postMessage(LOST);
  }
}

// Pairing a page that is open injects this script, perhaps for the second time.
const world = globalThis as { relaying?: AbortController };
world.relaying?.abort();
world.relaying = new AbortController();

if (window === top && window.origin === location.origin) {
  addEventListener("message", relay, { signal: world.relaying.signal });
  chrome.runtime.onMessage.addListener((message: { unpaired?: string }) => {
    // The relay stays, so that a run under way is refused and does not hang.
    if (message.unpaired === location.origin) postMessage({ type: CHANGED, paired: false }, "/");
  });
  postMessage({ type: CHANGED, paired: true }, "/");
}
