// A picture of what a tab shows. It is thrown away unless every mask held, and the tab stayed in front.
import { failure } from "../../platform/failure";
import type { Screenshot } from "../../sdk/web";
import { survey } from "./frames";
import { callIn, type Page, pageOf } from "./inject";
import { LOAD_MS, tooSlow } from "./load";
import { frameAt, placeOf } from "./places";
import { requireGrant } from "./sites";
import { Traffic } from "./traffic";
import { before, pause } from "./waiting";

/** Chrome takes two pictures a second. */
const CAPTURE_GAP_MS = 550;

let lastCapture: number = -Infinity;

function outOfSight(): Error {
  const hint = "Use page_read, or ask the user to bring the tab to the front.";
  return failure("unavailable", "No picture was taken: Chrome can take one only of a tab that is on screen.", hint);
}

/** Masks a page and its granted frames, noting each in `touched`. Gives those that the picture will show. */
async function maskAll(page: Page, touched: Page[], signal: AbortSignal): Promise<Page[]> {
  const frames = (await survey(page, signal)).filter(({ token }) => token);
  // A frame that cannot be masked from within is blanked whole.
  const inner = (await Promise.all(frames.map(({ page }) => maskAll(page, touched, signal).catch(() => [])))).flat();
  signal.throwIfAborted();
  touched.push(page);
  const masked = inner.map(({ id }) => id);
  return (await callIn(page, "ISOLATED", "mask", masked)) ? [page, ...inner] : [];
}

async function capture(windowId: number): Promise<string> {
  try {
    return await chrome.tabs.captureVisibleTab(windowId, { format: "jpeg", quality: 85 });
  } catch (thrown) {
    if (!String(thrown).includes("activeTab")) {
      throw failure("failed", `Chrome took no picture (${thrown}).`, "Use page_read.");
    }
    const cause =
      "No picture was taken: Chrome allows it only once the user has clicked Tabkeel's toolbar button on this tab.";
    throw failure("denied", cause, "Ask the user for that click, or use page_read.");
  } finally {
    lastCapture = performance.now();
  }
}

async function take(tabId: number, signal: AbortSignal): Promise<Screenshot> {
  await pause(lastCapture + CAPTURE_GAP_MS - performance.now(), signal);
  const traffic = new Traffic(tabId);
  const touched: Page[] = [];
  const unmask = (page: Page): Promise<boolean> => callIn(page, "ISOLATED", "unmask").catch(() => false);
  // Chrome takes whichever tab of the window is in front.
  let switched = false;
  const onActivated = (): void => {
    switched = true;
  };
  chrome.tabs.onActivated.addListener(onActivated);
  try {
    const { active, windowId } = await chrome.tabs.get(tabId);
    if (!active) throw outOfSight();
    const top = await pageOf(tabId, await requireGrant((await frameAt(tabId))?.url ?? ""));
    const pages = await maskAll(top, touched, signal);
    if (pages.length === 0) throw outOfSight();
    const picture = await capture(windowId);
    const held = await Promise.all(pages.map(unmask));
    const now = await chrome.tabs.get(tabId);
    if (held.includes(false) || switched || !now.active || now.windowId !== windowId || traffic.arrived) {
      const cause = "The picture was thrown away: the tab changed meanwhile, or something secret could not be hidden.";
      throw failure("conflict", cause, "Try once more, or use page_read.");
    }
    const origins = await Promise.all(pages.map(({ url }) => requireGrant(url)));
    return { mimeType: "image/jpeg", data: picture.slice(picture.indexOf(",") + 1), origins: [...new Set(origins)] };
  } finally {
    chrome.tabs.onActivated.removeListener(onActivated);
    traffic.stop();
    for (const page of touched) void unmask(page);
  }
}

/** The number of a frame gives the whole tab. */
export async function screenshot(id: number, origin: string, signal: AbortSignal): Promise<Screenshot> {
  return await navigator.locks.request("browser:screenshot", { signal }, async () => {
    const { documentId } = await pageOf(id, origin);
    const picture = await before(LOAD_MS, tooSlow(origin), signal, (late) => take(placeOf(id).tabId, late));
    if ((await pageOf(id, origin)).documentId === documentId) return picture;
    throw failure("conflict", "The picture was thrown away: the tab went to another page.", "Try once more.");
  });
}
