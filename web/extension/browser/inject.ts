// Calls the content bundle in one document. Calls go in and results come out through
// chrome.scripting alone, so there is no message that a page could send or overhear.
import { failure } from "../../platform/failure";
import type { Isolated } from "../content/isolated";
import type { MainWorld } from "../content/main-world";
import { frameAt, placeOf } from "./places";
import { originOf } from "./sites";

/** A document never changes its origin, so a call to one cannot land on another site. */
export interface Page {
  /** The number of its tab or frame. */
  id: number;
  documentId: string;
  url: string;
}

interface Worlds {
  ISOLATED: Isolated;
  MAIN: MainWorld;
}

const FILES: Record<keyof Worlds, string> = { ISOLATED: "content.js", MAIN: "main-world.js" };

/** The document of a tab or frame, which must be of `origin`. */
export async function pageOf(id: number, origin: string): Promise<Page> {
  const frame = await frameAt(id);
  if (!frame) throw failure("not_found", "The tab was closed, or put to sleep.", "Open the page again.");
  if (originOf(frame.url) !== origin) {
    throw failure("conflict", `Nothing was done: the tab has left ${origin}.`, "See where it is with tab_list.");
  }
  return { id, documentId: frame.documentId, url: frame.url };
}

/** Runs in the tab, so it can use nothing around it. */
async function dispatch(method: string, args: unknown[]): Promise<{ value?: unknown; absent?: true; error?: string }> {
  const bundle = Reflect.get(globalThis, Symbol.for("tabkeel.content.1"));
  if (!bundle) return { absent: true };
  try {
    return { value: await bundle[method](...args) };
  } catch (thrown) {
    return { error: String(thrown) };
  }
}

type Method = (...args: never[]) => unknown;

/** Loads the world's bundle if the document lacks it. What MAIN returns is the page's claim, whatever its type says. */
export async function callIn<World extends keyof Worlds, Name extends keyof Worlds[World] & string>(
  { id, documentId }: Page,
  world: World,
  method: Name,
  ...args: Parameters<Extract<Worlds[World][Name], Method>>
): Promise<Awaited<ReturnType<Extract<Worlds[World][Name], Method>>>> {
  const where = { target: { tabId: placeOf(id).tabId, documentIds: [documentId] }, world, injectImmediately: true };
  const send = async (): Promise<Awaited<ReturnType<typeof dispatch>> | undefined> =>
    (await chrome.scripting.executeScript({ ...where, func: dispatch, args: [method, args] }))[0]?.result;
  let reply = await send();
  if (reply?.absent) {
    await chrome.scripting.executeScript({ ...where, files: [FILES[world]] });
    reply = await send();
  }
  if (reply && !reply.absent && !reply.error) return reply.value as never;
  const cause = `The page gave no answer (${String(reply?.error ?? "it went away").slice(0, 200)}).`;
  throw failure("failed", cause, "Read the page to see what state it is in.");
}

/** Aborts a call in the tab. It is not awaited, since a page that hangs would hold up the caller. */
export function withdraw(id: number, call: string): void {
  const { tabId, frameId } = placeOf(id);
  const send = (world: "ISOLATED" | "MAIN"): Promise<unknown> =>
    chrome.scripting.executeScript({
      target: { tabId, frameIds: [frameId] },
      world,
      func: dispatch,
      args: ["abort", [call]],
    });
  void Promise.allSettled([send("ISOLATED"), send("MAIN")]);
}
