// Fetches with the user's login: a page by rendering it in a background tab, anything else as bytes.
import { failure } from "../../platform/failure";
import type { Sent } from "../../sdk/extension";
import type { FetchRequest } from "../../sdk/web";
import * as group from "./group";
import { callIn } from "./inject";
import { LOAD_MS, load, tooSlow } from "./load";
import { before } from "./waiting";

/** In base64 it still fits one of Chrome's messages. */
const MAX_BYTES = 20 << 20;
/** These are asked for without a tab first. A wrong guess costs one more request. */
const LIKELY_FILE = /\.(json|pdf|txt|csv|tsv|xml|rss|atom|ya?ml|zip|gz|docx|xlsx|png|jpe?g)$/i;

export async function fetchPage(request: FetchRequest, origin: string, signal: AbortSignal): Promise<Sent> {
  if (request.etag || request.modified || LIKELY_FILE.test(new URL(request.url).pathname)) {
    const file = await download(request, origin, signal, isPage);
    if (file) return file;
  }
  const rendered = await render(request.url, origin, signal);
  if (!("failed" in rendered)) return rendered;
  const file = await download({ url: rendered.failed }, origin, signal, () => false);
  if (file) return file;
  throw failure("failed", `The page did not load (${rendered.error}).`, "Check the address.");
}

function isPage({ headers }: Response): boolean {
  return /^(text\/html|application\/xhtml)/i.test(headers.get("content-type") ?? "");
}

function tooLarge(): Error {
  return failure("too_large", `The response is larger than ${MAX_BYTES >> 20} MB.`, "Look for a smaller version.");
}

async function render(
  url: string,
  origin: string,
  signal: AbortSignal,
): Promise<Sent | { failed: string; error: string }> {
  const tab = await group.add();
  try {
    return await load(tab, url, origin, signal, async (landing, { response }) => {
      if (!("page" in landing)) return landing;
      const { html, scripted } = await callIn(landing.page, "ISOLATED", "rendered", MAX_BYTES);
      if (!html) throw tooLarge();
      // A site's service worker answers without the network.
      const { status, headers } = response ?? { status: 200, headers: { "content-type": "text/html" } };
      // They speak for the markup as served, and a script can draw something new from the same markup.
      const { etag: _, "last-modified": __, ...unvalidated } = headers;
      const unsettled = !landing.settled;
      return { url: landing.page.url, status, headers: scripted ? unvalidated : headers, html, unsettled };
    });
  } finally {
    await group.discard(tab);
  }
}

/** Gives nothing for what `needsTab`, and for a redirect, whose target only a tab can see without going there. */
function download(
  { url, etag, modified }: FetchRequest,
  origin: string,
  signal: AbortSignal,
  needsTab: (response: Response) => boolean,
): Promise<Sent | undefined> {
  return before(LOAD_MS, tooSlow(origin), signal, async (signal) => {
    const headers = { ...(etag && { "If-None-Match": etag }), ...(modified && { "If-Modified-Since": modified }) };
    const options: RequestInit = { headers, signal, credentials: "include", redirect: "manual", cache: "no-store" };
    const response = await fetch(url, options).catch(() => {
      throw failure("failed", `${origin} could not be reached.`, "Check the address and the connection.");
    });
    const head = { url: response.url, status: response.status, headers: Object.fromEntries(response.headers) };
    if (response.status === 304) return head;
    if (response.type === "opaqueredirect" || needsTab(response)) return void (await response.body?.cancel());
    return { ...head, base64: (await bytesOf(response)).toBase64() };
  });
}

async function bytesOf({ body, headers }: Response): Promise<Uint8Array> {
  const declared = Number(headers.get("content-length"));
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (Math.max(size, declared) > MAX_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
