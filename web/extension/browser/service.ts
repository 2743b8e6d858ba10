// The service worker's side of `web.browser`. Arguments and results are JSON, and `call` is any
// unique name, by which `cancel` finds the call. `conversation` says whose the user's tab must be.
import { failure } from "../../platform/failure";
import type { Sent } from "../../sdk/extension";
import type { FetchRequest, Screenshot, WebTab } from "../../sdk/web";
import { serve } from "../worker-calls";
import type { Question, Reply } from "./acts";
import { ask } from "./ask";
import * as fence from "./fence";
import { fetchPage } from "./fetch";
import { forgetFrames, requireShown } from "./frames";
import * as group from "./group";
import { withdraw } from "./inject";
import { endLoans } from "./lent";
import { screenshot } from "./screenshot";
import * as sites from "./sites";
import { closeTab, lendTab, listTabs, openTab, requireTab } from "./tabs";

/** They start with a granted page, to give it a modelContext and to see which fields are passwords. */
const SCRIPTS = [
  { id: "main-world", js: ["main-world.js"], world: "MAIN" as const, allFrames: true },
  { id: "content", js: ["content.js"], world: "ISOLATED" as const, allFrames: true },
];
/** Chrome stops a worker that has called none of its APIs for 30 seconds. */
const HEARTBEAT_MS = 20_000;

/** The calls under way. They end with the worker, so nothing here needs to outlast it. */
const running: Map<string, { address: string; stop: AbortController }> = new Map();
let swept: Promise<unknown> = Promise.resolve();

async function run<Result>(
  call: string,
  address: string,
  work: (origin: string, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  running.set(call, { address, stop });
  const heartbeat = setInterval(() => chrome.runtime.getPlatformInfo(), HEARTBEAT_MS);
  try {
    await swept;
    const origin = await sites.requireGrant(address);
    stop.signal.throwIfAborted();
    // A grant that ended meanwhile withholds the result, and is the cause of any failure.
    return await work(origin, stop.signal).finally(() => sites.requireGrant(address));
  } finally {
    clearInterval(heartbeat);
    running.delete(call);
  }
}

export type BrowserService = {
  granted(origin: string): Promise<boolean>;
  revokedAt(origin: string): Promise<number>;
  searchTemplate(): Promise<string>;
  fetch(request: FetchRequest, call: string): Promise<Sent>;
  open(url: string, call: string): Promise<WebTab | { redirect: string }>;
  list(conversation: string): Promise<WebTab[]>;
  close(id: number, conversation: string): Promise<void>;
  ask(question: Question, call: string, conversation: string): Promise<Reply>;
  screenshot(id: number, origin: string, call: string, conversation: string): Promise<Screenshot>;
  lend(id: number, origin: string, conversation: string): Promise<void>;
  /** With `tab`, it also ends what a stopped worker left running there. */
  cancel(call: string, tab?: number): Promise<void>;
};

export const browserService: BrowserService = {
  granted: sites.granted,
  revokedAt: sites.revokedAt,
  searchTemplate: sites.searchTemplate,
  fetch: (request, call) => run(call, request.url, (origin, signal) => fetchPage(request, origin, signal)),
  open: (url, call) => run(call, url, (origin, signal) => openTab(url, origin, signal)),
  list: listTabs,
  close: closeTab,
  ask: (question, call, conversation) =>
    run(call, question.origin, (_, signal) => ask(question, call, conversation, signal)),
  screenshot: (id, address, call, conversation) =>
    run(call, address, async (origin, signal) => {
      await requireTab(id, conversation);
      await requireShown(id, signal);
      return screenshot(id, origin, signal);
    }),
  lend: (id, address, conversation) =>
    run(crypto.randomUUID(), address, (origin, signal) => lendTab(id, origin, conversation, signal)),
  async cancel(call, tab) {
    const found = running.get(call);
    if (found) found.stop.abort(failure("aborted", "The call was withdrawn.", ""));
    else if (tab) withdraw(tab, call);
  },
};

/** Ends the calls to sites that are no longer granted, and gives those that are the scripts as they load. */
async function followGrants(): Promise<void> {
  for (const { address, stop } of running.values()) sites.requireGrant(address).catch((thrown) => stop.abort(thrown));
  await navigator.locks.request("browser:grants", async () => {
    await sites.forgetRemoved();
    const matches = (await sites.list()).map(sites.patternOf);
    const ids = SCRIPTS.map(({ id }) => id);
    const [known] = await chrome.scripting.getRegisteredContentScripts({ ids });
    if (matches.length === 0) return known && chrome.scripting.unregisterContentScripts({ ids });
    const scripts = SCRIPTS.map((script) => ({ ...script, matches, runAt: "document_start" as const }));
    return known ? chrome.scripting.updateContentScripts(scripts) : chrome.scripting.registerContentScripts(scripts);
  });
}

/** Call it as the service worker starts. */
export function startBrowser(): void {
  swept = Promise.allSettled([
    chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" }),
    group.closeUnfinished().then(fence.sweep),
    followGrants(),
  ]);
  sites.onChange(() => {
    swept = Promise.allSettled([swept, followGrants()]);
  });
  chrome.tabs.onActivated.addListener(({ tabId }) => void fence.yieldToUser(tabId));
  chrome.tabs.onRemoved.addListener(
    (tabId) => void Promise.all([fence.remove(tabId), forgetFrames(tabId), endLoans(tabId)]),
  );
  serve("browser", browserService);
}
