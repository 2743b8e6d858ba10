// Fetching as a web page can: with no logins, and only from sites that allow it.
import { failure } from "../../platform/failure";
import type { Fetched } from "../../sdk/web";
import { fencedFetch } from "./fence";

const maxBytes: number = 20 << 20;
const anonymous: RequestInit = { credentials: "omit", referrerPolicy: "no-referrer" };

export function checkSize(url: string, size: number, limit: number = maxBytes): void {
  if (size <= limit) return;
  throw failure(
    "too_large",
    `${url} is over the limit of ${limit >> 20} MiB.`,
    "Look for a smaller page or a part of it.",
  );
}

/** What the user has said of a redirect whose target is hidden. */
export interface Following {
  follow?: boolean;
  /** The only origins that it may lead to. */
  within?: string[];
}

/** How much may arrive, how slowly, and in what form. */
export interface Terms {
  maxBytes: number;
  seconds: number;
  accept?: string;
}

/** `hidden` says that the address redirects to another origin, which was not asked. */
export async function fetchFromPage(
  url: string,
  following: Following,
  stopped: AbortSignal,
  { seconds, accept, ...terms }: Terms = { maxBytes, seconds: 30 },
): Promise<Fetched | { hidden: true }> {
  const deadline = AbortSignal.timeout(seconds * 1000);
  const done = new AbortController();
  const signal = AbortSignal.any([stopped, deadline, done.signal]);
  let response: Response | undefined;
  try {
    response = await request(url, following, { signal, headers: accept ? { accept } : {} });
    if (!response) return { hidden: true };
    if (new URL(response.url).origin !== new URL(url).origin) return { redirect: response.url };
    const body = response.ok ? await bodyOf(response, terms.maxBytes) : undefined;
    return { url: response.url, status: response.status, headers: Object.fromEntries(response.headers), body };
  } catch (thrown) {
    if (deadline.aborted) {
      throw failure("timeout", `${url} did not arrive within ${seconds} seconds.`, "Try later, or another source.");
    }
    // The fence's errors are of another realm.
    if (Object(thrown).name !== "TypeError") throw thrown;
    if (response) throw failure("unavailable", `The connection broke while ${url} was arriving.`, "Try again.");
    if (following.follow) {
      const cause = `${url} redirects to an address that cannot be reached, or whose CORS headers do not let this page read it.`;
      throw failure("failed", cause, "Use another source.");
    }
    throw await whyRefused(url, signal);
  } finally {
    done.abort();
  }
}

/** Gives nothing for a redirect that leaves the origins which may be asked. */
async function request(
  url: string,
  { follow, within }: Following,
  { signal, headers }: RequestInit & { signal: AbortSignal },
): Promise<Response | undefined> {
  // With no-cache the browser revalidates its own copy. If-None-Match set here would need a preflight.
  const options: RequestInit = { ...anonymous, cache: "no-cache", signal, headers };
  if (follow && !within) return fetch(url, options);
  if (!follow) {
    const response = await fetch(url, { ...options, redirect: "manual" });
    if (response.type !== "opaqueredirect") return response;
  }
  const fenced = fencedFetch(within ?? [new URL(url).origin], signal);
  const response = await fenced?.(url, options).catch(() => undefined);
  signal.throwIfAborted();
  return response;
}

async function bodyOf({ url, headers, body }: Response, limit: number): Promise<Blob> {
  checkSize(url, Number(headers.get("content-length")), limit);
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = body?.getReader();
  let size = 0;
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    size += part.value.length;
    checkSize(url, size, limit);
    chunks.push(part.value);
  }
  return new Blob(chunks);
}

/**
 * A browser gives one error for every cause. But a request that needs no CORS succeeds if the server
 * answers at all. Such a request always follows redirects, so it is fenced in.
 */
async function whyRefused(url: string, signal: AbortSignal): Promise<Error> {
  const probe = fencedFetch([new URL(url).origin], signal);
  const options: RequestInit = { ...anonymous, method: "HEAD", mode: "no-cors", cache: "no-store", signal };
  if (await probe?.(url, options).catch(() => undefined)) {
    return failure(
      "failed",
      `${url} answers, but its CORS headers do not let a page on ${origin} read it.`,
      "Try the site's API or raw files. Or tell the user: the Tabkeel extension reads such sites, also for a paired IDE, and a site's owner can send Access-Control-Allow-Origin.",
    );
  }
  return failure(
    "unavailable",
    `${url} could not be reached, or ${probe ? "redirects" : "answers"} without the CORS headers that a page needs.`,
    "Check the address. The network may be down, or the browser may block the request: by this page's CSP (connect-src), as http from an https page, or by the site's Cross-Origin-Resource-Policy.",
  );
}
