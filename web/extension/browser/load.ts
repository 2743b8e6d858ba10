// Waits for a tab's page. The clock is the service worker's, since a background tab's timers are slowed.
import { failure } from "../../platform/failure";
import * as fence from "./fence";
import { callIn, type Page, pageOf } from "./inject";
import { frameAt } from "./places";
import { originOf } from "./sites";
import { Traffic } from "./traffic";
import { before, pause } from "./waiting";

const BLANK_GAP_MS = 20;
const READING_GAP_MS = 100;
/** How long the text must stay the same: with nothing on its way, and on a page that always has something on its way. */
const QUIET_MS = 500;
const POLLING_QUIET_MS = 3000;
const SETTLE_MS = 8000;
export const LOAD_MS = 40_000;

export type Landing =
  | { redirect: string }
  /** The address is of the origin, but gave no page. */
  | { failed: string; error: string }
  | { page: Page; settled: boolean };

export function tooSlow(origin: string): Error {
  const cause = `${origin} did not answer within ${LOAD_MS / 1000} seconds, or its page shows a dialog.`;
  return failure("timeout", cause, "Try again later, or ask the user to look at the page.");
}

/** Follows a navigation that has begun, and those that come of it, until the text settles. */
export async function land(tab: number, origin: string, traffic: Traffic, signal: AbortSignal): Promise<Landing> {
  for (let deadline = Infinity, idleSince = performance.now(); ; await pause(READING_GAP_MS, signal)) {
    if (traffic.failed) {
      const { url, error } = traffic.failed;
      return originOf(url) === origin ? { failed: url, error } : { redirect: url };
    }
    const frame = await frameAt(tab);
    // A new tab has no frame until its first document commits.
    if (!frame && !(await Promise.try(() => chrome.tabs.get(tab)).catch(() => undefined))) {
      throw failure("failed", "The tab was closed while it loaded.", "Ask the user before you try again.");
    }
    if (!frame?.url || frame.url === "about:blank" || traffic.leaving || traffic.failed) continue;
    // A site's own service worker can answer a navigation, which then passes no network rule.
    if (originOf(frame.url) !== origin) return { redirect: frame.url };
    const page = { id: tab, documentId: frame.documentId, url: frame.url };
    // The document may go at any moment, and then the next reading is of the next one.
    const reading = await callIn(page, "ISOLATED", "reading").catch(() => undefined);
    if (!reading || traffic.leaving || traffic.failed) continue;
    const now = performance.now();
    deadline = Math.min(deadline, now + SETTLE_MS);
    if (traffic.requests.size > 0 || !reading.loaded) idleSince = now;
    const still = reading.loaded && !reading.scripted;
    const quiet = Math.min(reading.quietMs, now - idleSince) >= QUIET_MS || reading.quietMs >= POLLING_QUIET_MS;
    const settled = !reading.busy && (still || quiet);
    if (settled || now >= deadline) return { page: await pageOf(tab, origin), settled };
  }
}

/** Loads an address in a blank tab, fenced in, and hands the outcome to `use`. */
export async function load<Result>(
  tab: number,
  url: string,
  origin: string,
  signal: AbortSignal,
  use: (landing: Landing, traffic: Traffic) => Promise<Result>,
): Promise<Result> {
  const traffic = new Traffic(tab);
  const work = async (signal: AbortSignal): Promise<Result> => {
    // The blank page, if it committed late, would cancel the navigation.
    while ((await chrome.tabs.get(tab)).status !== "complete") await pause(BLANK_GAP_MS, signal);
    signal.throwIfAborted();
    await chrome.tabs.update(tab, { url });
    return use(await land(tab, origin, traffic, signal), traffic);
  };
  return fence
    .within(tab, origin, "load", () => before(LOAD_MS, tooSlow(origin), signal, work))
    .finally(() => traffic.stop());
}
