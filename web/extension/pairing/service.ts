// The service worker's part: it puts the relay into paired pages, and answers their calls.
import { failure, outcomeOf } from "../../platform/failure";
import { type Answer, CALL, type Call, CHANGED, PROTOCOL, requireProtocol } from "../../platform/pairing";
import { browserService } from "../browser/service";
import { patternOf } from "../browser/sites";
import { onPairingChange, pairedOrigins } from "./origins";

const SCRIPT = { id: "pairing", js: ["pairing.js"] };

/** The sender is Chrome's word, which a page cannot forge. */
async function requirePairing({ origin = "", frameId, tab }: chrome.runtime.MessageSender = {}): Promise<void> {
  if (tab && frameId === 0 && (await pairedOrigins()).includes(origin)) return;
  throw failure("denied", "This page is not paired with the extension.", "Ask the user to pair it in the side panel.");
}

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

function carryOut({ method, argument }: Call, name: string): Promise<unknown> {
  if (method === "granted") return browserService.granted(textOf(argument) ?? "");
  if (method === "revokedAt") return browserService.revokedAt(textOf(argument) ?? "");
  if (method === "searchTemplate") return browserService.searchTemplate();
  if (method !== "fetch") throw failure("denied", "A paired page has no such call.", "");
  const { url, etag, modified } = Object(argument);
  return browserService.fetch({ url: textOf(url) ?? "", etag: textOf(etag), modified: textOf(modified) }, name);
}

function answerOn(port: chrome.runtime.Port): void {
  const name = crypto.randomUUID();
  let withdrawn = false;
  port.onDisconnect.addListener(() => {
    withdrawn = true;
    void browserService.cancel(name);
  });
  port.onMessage.addListener(async (call: Call) => {
    const outcome = await outcomeOf(async () => {
      await requirePairing(port.sender);
      requireProtocol("This page", call.protocol);
      if (withdrawn) return;
      const result = await carryOut(call, name);
      // A pairing that ended meanwhile withholds the result.
      await requirePairing(port.sender);
      return result;
    });
    if (!withdrawn) port.postMessage({ ...outcome, protocol: PROTOCOL } satisfies Answer);
  });
}

/** Gives the patterns of the paired origins. */
function registerRelay(): Promise<string[]> {
  return navigator.locks.request("tabkeel-pairing", async () => {
    const matches = (await pairedOrigins()).map(patternOf);
    const ids = [SCRIPT.id];
    const [known] = await chrome.scripting.getRegisteredContentScripts({ ids });
    if (matches.length === 0) await (known && chrome.scripting.unregisterContentScripts({ ids }));
    else if (known) await chrome.scripting.updateContentScripts([{ ...SCRIPT, matches }]);
    else await chrome.scripting.registerContentScripts([{ ...SCRIPT, matches, runAt: "document_start" }]);
    return matches;
  });
}

/** Open pages learn of a pairing, or of its end, without a reload. Most tabs have no relay to hear it. */
async function followPairings(): Promise<void> {
  const url = await registerRelay();
  const paired = url.length > 0 ? await chrome.tabs.query({ url }) : [];
  await Promise.allSettled([
    ...paired.map(({ id = -1 }) => chrome.scripting.executeScript({ target: { tabId: id }, files: SCRIPT.js })),
    ...(await chrome.tabs.query({})).map(({ id = -1 }) => chrome.tabs.sendMessage(id, CHANGED, { frameId: 0 })),
  ]);
}

/** Call it as the service worker starts. */
export function startPairing(): void {
  chrome.runtime.onConnect.addListener((port) => port.name === CALL && answerOn(port));
  onPairingChange(followPairings);
  // An update drops registered scripts.
  void registerRelay();
}
