// Opens, lists and closes the tabs that a conversation may use.
import { withoutSecrets } from "../../page/dom/address";
import { failure } from "../../platform/failure";
import type { WebTab } from "../../sdk/web";
import { namedIn } from "./frames";
import * as group from "./group";
import { callIn, pageOf } from "./inject";
import { isLent, loanTo, record } from "./lent";
import { LOAD_MS, load, tooSlow } from "./load";
import { frameAt, placeOf } from "./places";
import { granted, originOf } from "./sites";
import { before } from "./waiting";

export async function openTab(
  url: string,
  origin: string,
  signal: AbortSignal,
): Promise<WebTab | { redirect: string }> {
  const id = await group.add();
  let opened: WebTab | { redirect: string } | undefined;
  try {
    opened = await load(id, url, origin, signal, async (landing) => {
      if ("redirect" in landing) return landing;
      if ("page" in landing) {
        return { id, url: landing.page.url, title: await callIn(landing.page, "ISOLATED", "title") };
      }
      if (landing.error === "net::ERR_BLOCKED_BY_CLIENT") {
        throw failure("invalid_arguments", "The address gives a file, not a page.", "Read it with web_fetch.");
      }
      throw failure("failed", `The page did not load (${landing.error}).`, "Check the address.");
    });
    return opened;
  } finally {
    await (opened && "id" in opened ? group.keep(id) : group.discard(id));
  }
}

/** The tabs of the group that are lent to nobody, and the conversation's own loan. */
async function tabsOf(conversation: string): Promise<chrome.tabs.Tab[]> {
  const members = await group.members();
  const lent = await Promise.all(members.map(({ id = 0 }) => isLent(id)));
  const loan = await loanTo(conversation);
  const borrowed = loan && (await chrome.tabs.get(loan.id).catch(() => undefined));
  return members.filter((_, index) => !lent[index]).concat(borrowed ?? []);
}

export async function requireTab(id: number, conversation: string): Promise<void> {
  if ((await tabsOf(conversation)).some((tab) => tab.id === placeOf(id).tabId)) return;
  throw failure("not_found", `Tab ${id} is not one of the agent's tabs.`, "See which there are with tab_list.");
}

async function describe(id: number, title: string, known: string): Promise<WebTab> {
  const url = (await frameAt(id))?.url ?? known;
  const origin = originOf(url);
  if (!origin || !(await granted(origin))) return { id, url: origin ?? "about:blank", title: "" };
  const address = new URL(url);
  // Chrome titles an untitled page with its whole address.
  return { id, url: withoutSecrets(address), title: title.startsWith(address.host) ? "" : title };
}

export async function listTabs(conversation: string): Promise<WebTab[]> {
  const loan = await loanTo(conversation);
  const withFrames = async ({ id = 0, title = "", url = "" }: chrome.tabs.Tab): Promise<WebTab[]> => {
    const tab = await describe(id, title, url);
    if (loan?.id === id) {
      const stayed = originOf(tab.url) === loan.origin && (await granted(loan.origin));
      tab.lent = { since: loan.since, selection: stayed ? loan.selection : "" };
    }
    const frames = await Promise.all((await namedIn(id)).map((frame) => describe(frame, "", "")));
    return [tab, ...frames.map((frame) => ({ ...frame, frameOf: id }))];
  };
  return (await Promise.all((await tabsOf(conversation)).map(withFrames))).flat();
}

export async function closeTab(id: number, conversation: string): Promise<void> {
  await requireTab(id, conversation);
  if (placeOf(id).frameId !== 0) throw failure("invalid_arguments", `${id} is a frame, not a tab.`, "Leave it open.");
  if (await isLent(id)) throw failure("denied", `Tab ${id} is the user's own.`, "Leave it open.");
  await chrome.tabs.remove(id);
}

/** The user's click on "Use this tab". */
export async function lendTab(id: number, origin: string, conversation: string, signal: AbortSignal): Promise<void> {
  const page = await pageOf(id, origin);
  const selection = await before(LOAD_MS, tooSlow(origin), signal, () => callIn(page, "ISOLATED", "selected"));
  await record(conversation, { id, since: Date.now(), origin, selection });
}
