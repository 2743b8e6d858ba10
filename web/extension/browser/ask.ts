// Puts a question to the page in one of the agent's tabs, and follows where it leads.
import { withoutSecrets } from "../../page/dom/address";
import { failure } from "../../platform/failure";
import { isAct, type Question, type Reply } from "./acts";
import * as fence from "./fence";
import { requireShown, survey } from "./frames";
import { callIn, type Page, pageOf, withdraw } from "./inject";
import { isLent } from "./lent";
import { LOAD_MS, land, tooSlow } from "./load";
import { frameAt, placeOf } from "./places";
import { originOf } from "./sites";
import { requireTab } from "./tabs";
import { Traffic } from "./traffic";
import { before, pause, unlessAborted } from "./waiting";

/** How long after its answer a page may start a navigation that still counts as the call's. */
const AFTERMATH_MS = 300;
const GLANCE_MS = 50;
const MAX_ANSWER = 16 << 20;

export async function ask(question: Question, call: string, conversation: string, signal: AbortSignal): Promise<Reply> {
  const { id, origin } = question;
  const { tabId } = placeOf(id);
  const requireReach = async (): Promise<void> => {
    await requireTab(id, conversation);
    await before(LOAD_MS, tooSlow(origin), signal, (late) => requireShown(id, late));
  };
  await requireReach();
  const onAbort = (): void => withdraw(id, call);
  signal.addEventListener("abort", onAbort);
  try {
    if (!isAct(question)) return await before(LOAD_MS, tooSlow(origin), signal, (late) => read(question, call, late));
    // Two acts in one tab could not tell whose navigation is whose.
    return await navigator.locks.request(`browser:act:${tabId}`, { signal }, async () => {
      await requireReach();
      const page = await pageOf(id, origin);
      const top = await pageOf(tabId, originOf((await frameAt(tabId))?.url ?? "") ?? origin);
      const lent = await isLent(tabId);
      const held = id === tabId ? [page] : [page, top];
      const traffic = new Traffic(id);
      const work = async (): Promise<Reply> => {
        await Promise.all(held.map((one) => callIn(one, "ISOLATED", "hold")));
        return act(page, question, call, lent, traffic, signal);
      };
      try {
        // The fence cannot tell the user's navigation from the page's, so the user's tab gets none.
        if (lent) return await unlessAborted(work(), signal);
        return await fence.within(tabId, new URL(top.url).origin, "act", () => unlessAborted(work(), signal));
      } finally {
        traffic.stop();
        if (lent) void Promise.allSettled(held.map((one) => callIn(one, "ISOLATED", "release")));
      }
    });
  } finally {
    signal.removeEventListener("abort", onAbort);
  }
}

async function answer(page: Page, { method, body, origin }: Question, call: string): Promise<string> {
  const text: unknown = await (method === "page"
    ? callIn(page, "ISOLATED", "page", body, call)
    : callIn(page, "MAIN", method === "getTools" ? "getTools" : "executeTool", body, call));
  if (typeof text === "string" && text.length > MAX_ANSWER) {
    throw failure("too_large", "The page's answer is too large.", "Check what the call did, and ask for less.");
  }
  try {
    const claimed = JSON.parse(text as string);
    if (method !== "getTools") return text as string;
    // The page's script could have written all of this, and may speak for its own origin only.
    const own = (items: { origin: string }[] = []): object[] => items.filter((item) => item.origin === origin);
    return JSON.stringify({ ...claimed, tools: own(claimed.tools), snapshots: own(claimed.snapshots) });
  } catch {
    throw failure("failed", "The page's answer is malformed.", "Read the page to see what state it is in.");
  }
}

/** Waits for the answer, or until the page has gone: one in the back-forward cache never answers. */
async function outcomeOf(
  answering: Promise<string>,
  traffic: Traffic,
  signal: AbortSignal,
): Promise<PromiseSettledResult<string> | undefined> {
  const settled = Promise.allSettled([answering]);
  while (!traffic.arrived && !traffic.failed) {
    const outcome = await Promise.race([settled, pause(GLANCE_MS, signal)]);
    if (outcome) return outcome[0];
  }
}

/** If the page moves on by itself meanwhile, the next one is read. */
async function read(question: Question, call: string, signal: AbortSignal): Promise<Reply> {
  const { id, origin } = question;
  for (;;) {
    const traffic = new Traffic(id);
    try {
      const page = await pageOf(id, origin);
      const surveyed = question.method === "page" ? survey(page, signal) : Promise.resolve();
      const outcome = await outcomeOf(
        surveyed.then(() => answer(page, question, call)),
        traffic,
        signal,
      );
      if (outcome?.status === "fulfilled") return { answer: outcome.value };
      await pause(AFTERMATH_MS, signal);
      if (outcome && !traffic.arrived && !traffic.leaving) throw outcome.reason;
      await land(id, origin, traffic, signal);
    } finally {
      traffic.stop();
    }
  }
}

async function act(
  page: Page,
  question: Question,
  call: string,
  lent: boolean,
  traffic: Traffic,
  signal: AbortSignal,
): Promise<Reply> {
  const { id, origin } = question;
  const { tabId, frameId } = placeOf(id);
  // Only there may the extension load an address.
  const steered = !lent && frameId === 0;
  if (question.method === "page") await callIn(page, "MAIN", "probe");
  signal.throwIfAborted();
  const outcome = await outcomeOf(answer(page, question, call), traffic, signal);
  const reply: Reply = outcome?.status === "fulfilled" ? { answer: outcome.value } : {};
  await pause(AFTERMATH_MS, signal);

  // The fence kept these windows empty. One of this origin is shown in the agent's tab instead.
  const opened = lent ? [] : traffic.opened;
  await Promise.allSettled(opened.map(({ tabId }) => chrome.tabs.remove(tabId)));
  const popup = opened.find(({ url }) => originOf(url))?.url;
  if (popup && (!steered || originOf(popup) !== origin)) return { ...reply, redirect: popup };
  if (popup) await visit(id, popup, traffic);
  if (frameId !== 0 && !(await frameAt(id))) {
    const text = `The call was made, and the frame is gone now. Read tab ${tabId} to see what happened.`;
    return { answer: JSON.stringify(question.method === "page" ? { text } : { result: text }) };
  }

  if (traffic.leaving || traffic.arrived || traffic.failed) {
    const cause = `The call was made, but the next page did not load within ${LOAD_MS / 1000} seconds.`;
    const slow = failure("timeout", cause, "Do not repeat it. Read the page to see what happened.");
    return before(LOAD_MS, slow, signal, async (late) => ({
      ...reply,
      ...(await follow(page, origin, steered, traffic, late)),
    }));
  }
  const redirect = await callIn(page, "ISOLATED", "held");
  if (redirect) return { ...reply, redirect };
  if (outcome?.status === "rejected") throw outcome.reason;
  return reply;
}

async function visit(tab: number, url: string, traffic: Traffic): Promise<void> {
  traffic.failed = undefined;
  traffic.leaving = true;
  await chrome.tabs.update(tab, { url });
}

async function follow(
  from: Page,
  origin: string,
  steered: boolean,
  traffic: Traffic,
  signal: AbortSignal,
): Promise<Reply> {
  const landing = await land(from.id, origin, traffic, signal);
  if ("page" in landing) return traffic.arrived ? { navigated: withoutSecrets(new URL(landing.page.url)) } : {};
  if (steered) {
    // The tab shows the browser's error page now, which is of no use to anyone.
    await visit(from.id, from.url.split("#")[0], traffic);
    await land(from.id, origin, traffic, signal);
  }
  // With no fence the page has really left, and of another site only its origin is told.
  if ("redirect" in landing) return steered ? landing : { navigated: originOf(landing.redirect) ?? "about:blank" };
  const cause = `The call was made, but the next page did not load (${landing.error}).`;
  throw failure("failed", cause, "Do not repeat it. Read the page to see what happened.");
}
