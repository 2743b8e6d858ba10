// The content script of a paired page. It decides nothing: the service worker checks each call.
import { type Answer, CALL, type Call, CHANGED, PROTOCOL } from "../../platform/pairing";

function relay({ source, data, ports: [page] }: MessageEvent<Call | undefined>): void {
  if (source !== window || data?.type !== CALL || !page) return;
  const answer = (answer: Answer): void => page.postMessage(answer);
  try {
    const worker = chrome.runtime.connect({ name: CALL });
    worker.onMessage.addListener((reply: Answer) => {
      answer(reply);
      worker.disconnect();
    });
    worker.onDisconnect.addListener(() => answer(null));
    page.onmessage = () => worker.disconnect();
    worker.postMessage(data);
  } catch {
    const message = "The Tabkeel extension was turned off or updated.";
    answer({ protocol: PROTOCOL, error: { code: "unavailable", message, hint: "Ask the user to reload this page." } });
  }
}

const announce = (): void => postMessage({ type: CHANGED }, "/");

// Pairing a page that is open injects this script, perhaps for the second time.
const world = globalThis as { relaying?: boolean };

// A sandboxed document has the address of a paired origin, but not the origin.
if (window === top && window.origin === location.origin) {
  if (!world.relaying) {
    addEventListener("message", relay);
    chrome.runtime.onMessage.addListener((message) => void (message === CHANGED && announce()));
  }
  world.relaying = true;
  announce();
}
