// Opens and lists the agent's tabs.
import { withoutSecrets } from "../../page/dom/address";
import { failure } from "../../platform/failure";
import type { WebTab } from "../../sdk/web";
import * as group from "./group";
import { callIn } from "./inject";
import { load } from "./load";
import { granted, originOf } from "./sites";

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

export async function listTabs(): Promise<WebTab[]> {
  const describe = async ({ id = 0, title = "", url: known = "" }: chrome.tabs.Tab): Promise<WebTab> => {
    const url = (await chrome.webNavigation.getFrame({ tabId: id, frameId: 0 }))?.url ?? known;
    const origin = originOf(url);
    if (!origin || !(await granted(origin))) return { id, url: origin ?? "about:blank", title: "" };
    const address = new URL(url);
    // Chrome titles an untitled page with its whole address.
    return { id, url: withoutSecrets(address), title: title.startsWith(address.host) ? "" : title };
  };
  return Promise.all((await group.members()).map(describe));
}
