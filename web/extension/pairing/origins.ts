// The origins that the user has paired. Like a granted site, a pairing is Chrome's host permission
// and a record of our own. The records are apart, so neither implies the other.
import { t } from "../../ui/i18n/language";
import { failure } from "../../ui/kit/problem";
import { granted, originOf, patternOf } from "../browser/sites";

const PAIRED = "paired:";
const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/;

const access = (origin: string): chrome.permissions.Permissions => ({ origins: [patternOf(origin)] });

/** Sorted. It forgets those whose permission was taken away in Chrome's settings. */
export async function pairedOrigins(): Promise<string[]> {
  const origins: string[] = [];
  for (const key of await chrome.storage.local.getKeys()) {
    if (!key.startsWith(PAIRED)) continue;
    const origin = key.slice(PAIRED.length);
    if (await chrome.permissions.contains(access(origin))) origins.push(origin);
    else await chrome.storage.local.remove(key);
  }
  return origins.sort();
}

/** Call it inside a click, before anything is awaited. */
export async function pair(address: string): Promise<void> {
  const origin = originOf(address);
  if (!origin) throw failure(t("That is not an origin."), t("Copy it from the IDE's Web settings."));
  const { protocol, hostname } = new URL(origin);
  if (protocol === "http:" && !LOOPBACK.test(hostname)) {
    throw failure(t("Anyone on the network could pose as a page on http."), t("Use https, or localhost."));
  }
  if (!(await chrome.permissions.request(access(origin)))) {
    throw failure(t("Chrome gave no access to {origin}.", { origin }), t("Try again, and allow it."));
  }
  await chrome.storage.local.set({ [PAIRED + origin]: Date.now() });
}

export async function unpair(origin: string): Promise<void> {
  await chrome.storage.local.remove(PAIRED + origin);
  if (!(await granted(origin))) await chrome.permissions.remove(access(origin));
}

/** Returns the way to stop. */
export function onPairingChange(listener: () => void): () => void {
  const onStored = (changes: object): void => {
    if (Object.keys(changes).some((key) => key.startsWith(PAIRED))) listener();
  };
  chrome.storage.local.onChanged.addListener(onStored);
  chrome.permissions.onRemoved.addListener(listener);
  return () => {
    chrome.storage.local.onChanged.removeListener(onStored);
    chrome.permissions.onRemoved.removeListener(listener);
  };
}
