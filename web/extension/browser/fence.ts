// Keeps a tab on one origin. The rules are the browser's, so they stop a request before it is
// sent, and hold while the service worker is stopped.

type Rule = Omit<chrome.declarativeNetRequest.Rule, "id">;

const LOCK = "browser:fence";
const BLOCK: Rule["action"] = { type: "block" };

/** The tabs that a call is using. The user's looking at one does not open its fence. */
const inUse: Set<number> = new Set();

function tabOf({ condition }: Rule): number | undefined {
  return (condition.tabIds ?? condition.excludedTabIds)?.[0];
}

/** The rules that stay between calls have the two lowest priorities. */
function isLasting({ priority = 1 }: Rule): boolean {
  return priority <= 2;
}

async function replace(outdated: (rule: Rule) => boolean, rules: Rule[] = []): Promise<void> {
  await navigator.locks.request(LOCK, async () => {
    const present = await chrome.declarativeNetRequest.getSessionRules();
    const removeRuleIds = present.filter(outdated).map(({ id }) => id);
    const last = Math.max(0, ...present.map(({ id }) => id));
    const addRules = rules.map((rule, index) => ({ ...rule, id: last + 1 + index }));
    if (removeRuleIds.length + addRules.length === 0) return;
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
  });
}

/** What is not a page would be downloaded, so it is dropped at its headers. A page is never taken stale from the cache. */
function whileLoading(tab: number): Rule[] {
  const condition: Rule["condition"] = { tabIds: [tab], resourceTypes: ["main_frame"] };
  const pages = [{ header: "content-type", values: ["text/html*", "application/xhtml+xml*"] }, { header: "location" }];
  const attachments = [{ header: "content-disposition", excludedValues: ["inline*", "filename*"] }];
  const requestHeaders = [{ header: "cache-control", operation: "set" as const, value: "max-age=0" }];
  return [
    { priority: 3, action: BLOCK, condition: { ...condition, excludedResponseHeaders: pages } },
    { priority: 3, action: BLOCK, condition: { ...condition, responseHeaders: attachments } },
    { priority: 3, action: { type: "modifyHeaders", requestHeaders }, condition },
  ];
}

/** A window that the page opens has no id yet, so it is told by being none of the tabs that exist. */
async function whileActing(tab: number, origin: string): Promise<Rule[]> {
  const others = (await chrome.tabs.query({})).flatMap(({ id }) => (id && id !== tab ? id : []));
  const initiatorDomains = [new URL(origin).hostname];
  const excludedTabIds = [tab, ...others];
  return [
    { priority: 3, action: BLOCK, condition: { excludedTabIds, initiatorDomains, resourceTypes: ["main_frame"] } },
  ];
}

/** Runs `work` with the tab fenced in. The fence stays afterwards, until the user comes to the tab. */
export async function within<Result>(
  tab: number,
  origin: string,
  purpose: "load" | "act",
  work: () => Promise<Result>,
): Promise<Result> {
  const condition: Rule["condition"] = { tabIds: [tab], resourceTypes: ["main_frame"] };
  inUse.add(tab);
  try {
    await replace(
      (rule) => tabOf(rule) === tab,
      [
        { priority: 1, action: BLOCK, condition },
        { priority: 2, action: { type: "allow" }, condition: { ...condition, urlFilter: `|${origin}/` } },
        ...(purpose === "load" ? whileLoading(tab) : await whileActing(tab, origin)),
      ],
    );
    return await work();
  } finally {
    inUse.delete(tab);
    await sweep();
  }
}

export function remove(tab: number): Promise<void> {
  return replace((rule) => tabOf(rule) === tab);
}

export function yieldToUser(tab: number): Promise<void> {
  return replace((rule) => tabOf(rule) === tab && !inUse.has(tab));
}

/** Of a tab that no call is using, only the lasting rules stay, and only while it is in the background. */
export async function sweep(): Promise<void> {
  const background = (await chrome.tabs.query({ active: false })).map(({ id }) => id);
  await replace((rule) => !inUse.has(tabOf(rule) ?? 0) && !(isLasting(rule) && background.includes(tabOf(rule))));
}
