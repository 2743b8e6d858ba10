// The tab group that holds the agent's tabs. Being in it is what makes a tab the agent's.

const GROUP = "browser:group";
/** Marks a tab that a call is still loading, or has only for a fetch. */
const UNFINISHED = "browser:unfinished:";

async function current(): Promise<chrome.tabGroups.TabGroup | undefined> {
  const { [GROUP]: id } = await chrome.storage.session.get(GROUP);
  return (await chrome.tabGroups.query({})).find((group) => group.id === id);
}

async function unfinished(): Promise<number[]> {
  const keys = await chrome.storage.session.getKeys();
  return keys.filter((key) => key.startsWith(UNFINISHED)).map((key) => Number(key.slice(UNFINISHED.length)));
}

async function blankTab(windowId: number | undefined): Promise<chrome.tabs.Tab> {
  const url = "about:blank";
  const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
  if (windows.length > 0) return chrome.tabs.create({ url, active: false, windowId });
  // A scheduled task can run while no window is open.
  return (await chrome.windows.create({ url, state: "minimized" }))?.tabs?.[0] as chrome.tabs.Tab;
}

/** Adds an empty background tab, which is unfinished until `keep` or `discard`. */
export async function add(): Promise<number> {
  return await navigator.locks.request(GROUP, async () => {
    const group = await current();
    const { id = 0, windowId } = await blankTab(group?.windowId);
    await chrome.storage.session.set({ [UNFINISHED + id]: true });
    // The user may have closed the group's last tab meanwhile.
    const place = (await current()) ? { groupId: group?.id } : { createProperties: { windowId } };
    const groupId = await chrome.tabs.group({ tabIds: id, ...place });
    if (groupId !== group?.id) {
      await chrome.storage.session.set({ [GROUP]: groupId });
      await chrome.tabGroups.update(groupId, { title: "Tabkeel", color: "blue" });
    }
    return id;
  });
}

export function keep(id: number): Promise<void> {
  return chrome.storage.session.remove(UNFINISHED + id);
}

export async function discard(id: number): Promise<void> {
  // The user may have closed it already.
  await navigator.locks.request(GROUP, () => Promise.allSettled([chrome.tabs.remove(id)]));
  await keep(id);
}

/** No call outlasts the worker, so a new one closes the tabs that calls had in hand. */
export async function closeUnfinished(): Promise<void> {
  await Promise.all((await unfinished()).map(discard));
}

export async function members(): Promise<chrome.tabs.Tab[]> {
  const group = await current();
  const tabs = group ? await chrome.tabs.query({ groupId: group.id }) : [];
  const hidden = await unfinished();
  return tabs.filter(({ id = 0 }) => !hidden.includes(id));
}
