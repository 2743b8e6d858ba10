// `web.browser` for the extension's pages. The service worker does the work and enforces the grants.

import { failure } from "../../platform/failure";
import { isLost, retried } from "../../platform/pairing";
import type { Withdrawable } from "../../sdk/create-options";
import { received } from "../../sdk/extension";
import type { WebBrowser } from "../../sdk/web";
import { remote } from "../worker-calls";
import { isAct } from "./acts";
import type { BrowserService } from "./service";

/** `conversation` gives the id of the one that the browser works for, to which the user may have lent a tab. */
export function extensionBrowser(conversation: () => string = () => ""): Required<WebBrowser> {
  const service = remote<BrowserService>("browser");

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
    fetch: (request, options) => retried(() => named(options, (call) => service.fetch(request, call))).then(received),
    tabs: {
      open: (url, options) => retried(() => named(options, (call) => service.open(url, call))),
      list: () => retried(() => service.list(conversation())),
      close: (id) => retried(() => service.close(id, conversation())),
      screenshot: ({ id, origin }, options) =>
        retried(() => named(options, (call) => service.screenshot(id, origin, call, conversation()))),
      async ask(request, options) {
        const send = (): ReturnType<BrowserService["ask"]> =>
          named(options, (call) => service.ask(request, call, conversation()), request.id);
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
