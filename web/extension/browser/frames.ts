// The frames of other origins in a page. Each that a reading has shown gets a number, as if it were a tab.
import { failure } from "../../platform/failure";
import type { Candidate } from "../content/frames";
import { callIn, type Page, pageOf } from "./inject";
import { frameAt, numberOf, placeOf } from "./places";
import { granted, originOf, requireGrant } from "./sites";
import { pause } from "./waiting";

/** Under a frame's number, that of the page whose reading named it. */
const READER = "browser:frame:";
/** A frame that hangs must not hold up the page around it. */
const ANNOUNCE_MS = 2000;

export interface Frame extends Candidate {
  page: Page;
}

/** The frames at which a reading of the page stops, whether they are shown or not. */
async function framesIn({ id, url }: Page): Promise<Frame[]> {
  const { tabId, frameId } = placeOf(id);
  const all = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const children = Map.groupBy(all, ({ parentFrameId }) => parentFrameId);
  const below = (parent: number): typeof all =>
    (children.get(parent) ?? []).flatMap((frame) =>
      (originOf(frame.url) ?? originOf(url)) === originOf(url) ? below(frame.frameId) : frame,
    );
  return Promise.all(
    below(frameId).map(async ({ frameId, documentId, url }) => {
      const [id, origin] = [numberOf({ tabId, frameId }), new URL(url).origin];
      const token = (await granted(origin)) ? crypto.randomUUID() : undefined;
      return { id, origin, url, token, page: { id, documentId, url } };
    }),
  );
}

/** Has the page match its frame elements with the browser's frames, and gives those that it shows. */
export async function survey(page: Page, signal: AbortSignal): Promise<Frame[]> {
  const frames = await framesIn(page);
  if (frames.length === 0) return [];
  await callIn(page, "ISOLATED", "expectFrames", frames);
  const { origin } = new URL(page.url);
  const announced = frames.map(({ page, token }) => token && callIn(page, "ISOLATED", "announce", token, origin));
  await Promise.race([Promise.allSettled(announced), pause(ANNOUNCE_MS, signal)]);
  const shown = await callIn(page, "ISOLATED", "shownFrames");
  await chrome.storage.session.set(Object.fromEntries(shown.map((id) => [READER + id, page.id])));
  return frames.filter(({ id }) => shown.includes(id));
}

/** The frames of a tab that readings have named, and that are still there. */
export async function namedIn(tabId: number): Promise<number[]> {
  const all = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const ids = all.map(({ frameId }) => numberOf({ tabId, frameId }));
  const named = await chrome.storage.session.get(ids.map((id) => READER + id));
  return ids.filter((id) => READER + id in named);
}

export async function forgetFrames(tabId: number): Promise<void> {
  const inTab = (key: string): boolean =>
    key.startsWith(READER) && placeOf(Number(key.slice(READER.length))).tabId === tabId;
  await chrome.storage.session.remove((await chrome.storage.session.getKeys()).filter(inTab));
}

/** A frame is within reach only while each page around it is granted, and shows it. */
export async function requireShown(id: number, signal: AbortSignal): Promise<void> {
  if (placeOf(id).frameId === 0) return;
  const reader = (await chrome.storage.session.get<Record<string, number>>(READER + id))[READER + id];
  const around = reader && (await frameAt(reader));
  if (around) {
    await requireShown(reader, signal);
    const shown = await survey(await pageOf(reader, await requireGrant(around.url)), signal);
    if (shown.some((frame) => frame.id === id)) return;
  }
  throw failure("not_found", `The frame ${id} is not shown.`, "Read the page around it again.");
}
