// Fetching as a web page can: with no logins, and only from sites that allow it.
import { failure } from "../sdk/failure";
import type { Fetched } from "../sdk/web";

const maxBytes: number = 20 << 20;
const seconds: number = 30;
const anonymous: RequestInit = { credentials: "omit", referrerPolicy: "no-referrer" };

export function checkSize(url: string, size: number, limit: number = maxBytes): void {
  if (size <= limit) return;
  throw failure(
    "too_large",
    `${url} is over the limit of ${limit >> 20} MiB.`,
    "Look for a smaller page or a part of it.",
  );
}

export async function fetchFromPage(url: string, stopped: AbortSignal): Promise<Fetched> {
  const deadline = AbortSignal.timeout(seconds * 1000);
  const done = new AbortController();
  const signal = AbortSignal.any([stopped, deadline, done.signal]);
  let response: Response | undefined;
  try {
    // With no-cache the browser revalidates its own copy. If-None-Match set here would need a preflight.
    response = await fetch(url, { ...anonymous, cache: "no-cache", signal });
    // A page is not told where a redirect leads until it has been followed.
    if (new URL(response.url).origin !== new URL(url).origin) return { redirect: response.url };
    const body = response.ok ? await bodyOf(response) : undefined;
    return { url: response.url, status: response.status, headers: Object.fromEntries(response.headers), body };
  } catch (thrown) {
    if (deadline.aborted) {
      throw failure("timeout", `${url} did not arrive within ${seconds} seconds.`, "Try later, or another source.");
    }
    if (!(thrown instanceof TypeError)) throw thrown;
    if (response) throw failure("unavailable", `The connection broke while ${url} was arriving.`, "Try again.");
    throw await whyRefused(url, signal);
  } finally {
    done.abort();
  }
}

async function bodyOf({ url, headers, body }: Response): Promise<Blob> {
  checkSize(url, Number(headers.get("content-length")));
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = body?.getReader();
  let size = 0;
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    size += part.value.length;
    checkSize(url, size);
    chunks.push(part.value);
  }
  return new Blob(chunks);
}

/** A browser gives one error for every cause. But a request that needs no CORS succeeds if the server answers at all. */
function whyRefused(url: string, signal: AbortSignal): Promise<Error> {
  return fetch(url, { ...anonymous, method: "HEAD", mode: "no-cors", cache: "no-store", signal }).then(
    () =>
      failure(
        "failed",
        `${url} answers, but its CORS headers do not let a page on ${origin} read it.`,
        "Try the site's API or raw files. Or tell the user: the Tabkeel extension reads such sites, also for a paired IDE, and a site's owner can send Access-Control-Allow-Origin.",
      ),
    () =>
      failure(
        "unavailable",
        `${url} could not be reached.`,
        "Check the address. The network may be down, or the browser may block the request: by this page's CSP (connect-src), as http from an https page, or by the site's Cross-Origin-Resource-Policy.",
      ),
  );
}
