// `web.browser` for the extension's pages. The service worker does the work and enforces the grants.

import { failure } from "../../platform/failure";
import type { Withdrawable } from "../../sdk/agent";
import type { WebBrowser } from "../../sdk/web";
import { remote } from "../worker-calls";
import { isAct } from "./acts";
import type { BrowserService } from "./service";

const READ_TRIES = 3;

/** The service's own failures have a code. Chrome's, for a worker that stopped before it answered, have none. */
function isLost(thrown: unknown): boolean {
  return !("code" in Object(thrown));
}

async function retried<Result>(read: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await read();
    } catch (thrown) {
      if (!isLost(thrown)) throw thrown;
      if (tries === READ_TRIES) throw failure("failed", "The extension's service worker keeps stopping.", "Try again.");
      await new Promise((resolve) => setTimeout(resolve, 100 * tries));
    }
  }
}

export function extensionBrowser(service: BrowserService = remote("browser")): Required<WebBrowser> {
  /** Names a call, so that an abort can follow it. */
  async function named<Result>(
    { signal }: Withdrawable,
    send: (call: string) => Promise<Result>,
    tab?: number,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const call = crypto.randomUUID();
    const cancel = (): void => void retried(() => service.cancel(call, tab)).catch(reportError);
    signal?.addEventListener("abort", cancel);
    try {
      return await send(call);
    } catch (thrown) {
      signal?.throwIfAborted();
      // A new worker clears up after the one that stopped.
      if (isLost(thrown)) cancel();
      throw thrown;
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  return {
    granted: (origin) => retried(() => service.granted(origin)),
    revokedAt: (origin) => retried(() => service.revokedAt(origin)),
    searchTemplate: () => retried(() => service.searchTemplate()),
    async fetch(request, options) {
      const sent = await retried(() => named(options, (call) => service.fetch(request, call)));
      if ("redirect" in sent) return sent;
      const { base64, ...fetched } = sent;
      return base64 === undefined ? fetched : { ...fetched, body: new Blob([Uint8Array.fromBase64(base64)]) };
    },
    tabs: {
      open: (url, options) => retried(() => named(options, (call) => service.open(url, call))),
      list: () => retried(() => service.list()),
      close: (id) => retried(() => service.close(id)),
      async ask(request, options) {
        const send = (): ReturnType<BrowserService["ask"]> =>
          named(options, (call) => service.ask(request, call), request.id);
        if (!isAct(request)) return retried(send);
        return send().catch((thrown: unknown) => {
          if (!isLost(thrown) || options.signal?.aborted) throw thrown;
          const cause = "The extension's service worker stopped during the call, so its outcome is unknown.";
          throw failure("interrupted", cause, "Do not repeat it. Read the page to see what happened.");
        });
      },
    },
  };
}
