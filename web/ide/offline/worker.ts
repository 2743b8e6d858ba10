// The service worker. Each version's files lie in a folder named for their content, so no
// address ever has two meanings, and a page that started as one version cannot load another's.

/** Set by the build. `files` are what the IDE needs to start; the rest are kept when first used. */
declare const RELEASE: { version: string; files: string[] };

// TypeScript's library for service workers cannot be loaded beside the DOM's.
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const registration: ServiceWorkerRegistration;
declare const clients: { claim(): Promise<void>; matchAll(): Promise<unknown[]> };
declare function skipWaiting(): Promise<void>;

const home: string = registration.scope;
/** It names the icon of its version, so it is kept with the page. */
const manifest: string = `${home}manifest.json`;
/** Several copies of the IDE may share an origin. */
const prefix: string = `tabkeel-ide ${home} `;
const own: string = prefix + RELEASE.version;

function on(type: string, listener: (event: WorkerEvent) => void): void {
  addEventListener(type, listener as EventListener);
}

async function install(): Promise<void> {
  const page = await fetch(home, { cache: "no-cache" });
  const html = await page.text();
  // A host that is halfway through a deployment fails the install, and the browser tries again later.
  if (!html.includes(RELEASE.version)) throw new Error("The page belongs to another version.");
  const cache = await caches.open(own);
  await cache.addAll([...RELEASE.files, new Request(manifest, { cache: "no-cache" })]);
  await cache.put(home, new Response(html, { headers: page.headers }));
}

/** A tab of an older version keeps its files for as long as it may be open. */
async function dropOlder(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== own);
  const keep = (await clients.matchAll()).length > 0 ? 1 : 0;
  await Promise.all(older.slice(0, older.length - keep).map((name) => caches.delete(name)));
}

async function answer(event: WorkerEvent, address: string): Promise<Response> {
  const cache = await caches.open(own);
  const kept = (await cache.match(address)) ?? (await caches.match(address));
  if (kept) return kept;
  const response = await fetch(event.request);
  // Some hosts answer for a missing file with their home page.
  const real = response.status === 200 && !response.headers.get("Content-Type")?.startsWith("text/html");
  if (real && address.startsWith(`${home}${RELEASE.version}/`)) event.waitUntil(cache.put(address, response.clone()));
  return response;
}

/**
 * Only a header keeps a page from WebRTC and from connection hints, and a static host sends none.
 * The sandbox comes by header too, since a frame with that attribute passes a service worker by.
 */
function sealed({ body, status }: Response): Response {
  const headers = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": "sandbox allow-scripts allow-forms",
    "Connection-Allowlist": "()",
  };
  return new Response(body, { status, headers });
}

on("install", (event) => event.waitUntil(install()));
on("activate", (event) => event.waitUntil(dropOlder().then(() => clients.claim())));
on("message", (event) => event.waitUntil(skipWaiting()));
on("fetch", (event) => {
  const { origin, pathname, search } = new URL(event.request.url);
  const address = (origin + pathname).replace(/index\.html$/, "");
  const versioned = address.startsWith(home) && /^v-\w+\//.test(address.slice(home.length));
  const ours = versioned || address === home || address === manifest;
  if (!ours || event.request.method !== "GET") return;
  const previewed = address.endsWith("/preview.html") && search === "?page";
  event.respondWith(previewed ? answer(event, address).then(sealed) : answer(event, address));
});

export {};
