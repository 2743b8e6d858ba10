// The sites that the user has granted. A grant is both Chrome's host permission and a record of
// our own, so Chrome's "on all sites" grants nothing. For the service worker and the side panel.
import { failure } from "../../platform/failure";

const SITE = "site:";
const REVOKED = "revoked:";
const TEMPLATE = "searchTemplate";

/** The origin of an http(s) address. A host that a match pattern would read as a wildcard has none. */
export function originOf(address: string): string | undefined {
  const url = URL.parse(address);
  return url && /^https?:$/.test(url.protocol) && !/[*%|^]/.test(url.host) ? url.origin : undefined;
}

function requireOrigin(address: string): string {
  const origin = originOf(address);
  if (origin) return origin;
  throw failure("invalid_arguments", "That is not the address of a site.", "Give one that starts with http(s)://.");
}

/** It always names the port, since a pattern without one matches them all. */
export function patternOf(origin: string): string {
  const { protocol, hostname, port } = new URL(origin);
  return `${protocol}//${hostname}:${port || (protocol === "https:" ? 443 : 80)}/*`;
}

function permitted(origin: string): Promise<boolean> {
  return chrome.permissions.contains({ origins: [patternOf(origin)] });
}

async function recorded(): Promise<string[]> {
  const keys = await chrome.storage.local.getKeys();
  return keys.filter((key) => key.startsWith(SITE)).map((key) => key.slice(SITE.length));
}

export async function granted(origin: string): Promise<boolean> {
  return (await recorded()).includes(origin) && permitted(origin);
}

/** Gives the origin of an address, or throws if that is not granted. */
export async function requireGrant(address: string): Promise<string> {
  const origin = requireOrigin(address);
  if (await granted(origin)) return origin;
  throw failure("denied", `${origin} is not a granted site.`, "Ask the user to grant it in Tabkeel's side panel.");
}

/** The granted origins, sorted. */
export async function list(): Promise<string[]> {
  const origins = await recorded();
  const held = await Promise.all(origins.map(permitted));
  return origins.filter((_, index) => held[index]).sort();
}

/** Call it inside a click, before anything is awaited. False if the user refuses Chrome's prompt. */
export async function grant(address: string): Promise<boolean> {
  const origin = requireOrigin(address);
  if (!(await chrome.permissions.request({ origins: [patternOf(origin)] }))) return false;
  await chrome.storage.local.set({ [SITE + origin]: Date.now() });
  return true;
}

/** When the origin's grant was last taken back, or 0. Every agent asks, so none needs to be told. */
export async function revokedAt(origin: string): Promise<number> {
  return (await chrome.storage.local.get<Record<string, number>>(REVOKED + origin))[REVOKED + origin] ?? 0;
}

async function forget(origin: string): Promise<void> {
  await chrome.storage.local.set({ [REVOKED + origin]: Date.now() });
  await chrome.storage.local.remove(SITE + origin);
}

export async function revoke(address: string): Promise<void> {
  const origin = requireOrigin(address);
  await forget(origin);
  await chrome.permissions.remove({ origins: [patternOf(origin)] });
}

/** Drops the records of what was removed in Chrome's settings, so that a later "on all sites" does not revive them. */
export async function forgetRemoved(): Promise<void> {
  for (const origin of await recorded()) {
    if (!(await permitted(origin))) await forget(origin);
  }
}

/** Tells of each grant and each removal, here or in Chrome's settings. Returns the way to stop. */
export function onChange(listener: () => void): () => void {
  const onStored = (changes: object): void => {
    if (Object.keys(changes).some((key) => key.startsWith(SITE))) listener();
  };
  const onRemoved = (): void => listener();
  chrome.storage.local.onChanged.addListener(onStored);
  chrome.permissions.onRemoved.addListener(onRemoved);
  return () => {
    chrome.storage.local.onChanged.removeListener(onStored);
    chrome.permissions.onRemoved.removeListener(onRemoved);
  };
}

/** The address of a page of search results, with `{query}` in it, or "". */
export async function searchTemplate(): Promise<string> {
  return (await chrome.storage.local.get<Record<string, string>>(TEMPLATE))[TEMPLATE] ?? "";
}

/** "" turns searching off. */
export async function setSearchTemplate(typed: string): Promise<void> {
  const template = typed.trim();
  const [one, other] = ["a", "b"].map((query) => originOf(template.replaceAll("{query}", query)));
  if (template && !(template.includes("{query}") && one && one === other)) {
    const hint = "Give an http(s) address with {query} after the host, as in https://example.org/search?q={query}.";
    throw failure("invalid_arguments", "That is not a search address.", hint);
  }
  await chrome.storage.local.set({ [TEMPLATE]: template });
}
