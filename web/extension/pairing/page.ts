// The paired page's side. It uses none of Chrome's APIs.

import { type Answer, CALL, type Call, CHANGED } from "../../platform/pairing";
import type { WebBrowser } from "../../sdk/web";
import { extensionBrowser } from "../browser/client";
import type { BrowserService } from "../browser/service";

/** The ways to withdraw the calls under way, by name. */
const withdrawals: Map<string, () => void> = new Map();

/** In a page that was never paired nothing answers, so this never settles. */
function ask<Result>(method: Call["method"], argument?: unknown, call = ""): Promise<Result> {
  const { port1, port2 } = new MessageChannel();
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  withdrawals.set(call, () => {
    port1.postMessage(null);
    reject(new DOMException("The call was withdrawn.", "AbortError"));
  });
  port1.onmessage = ({ data: { result, error } }: MessageEvent<Answer>) =>
    error ? reject(Object.assign(new Error(), error)) : resolve(result as Result);
  postMessage({ type: CALL, method, argument } satisfies Call, "/", [port2]);
  return promise.finally(() => {
    withdrawals.delete(call);
    port1.close();
  });
}

const { granted, revokedAt, fetch, searchTemplate } = extensionBrowser({
  granted: (origin) => ask("granted", origin),
  revokedAt: (origin) => ask("revokedAt", origin),
  searchTemplate: () => ask("searchTemplate"),
  fetch: (request, call) => ask("fetch", request, call),
  cancel: async (call) => withdrawals.get(call)?.(),
} as BrowserService);

/** The extension, as the option `web.browser`. */
export const pairedBrowser: WebBrowser = { granted, revokedAt, fetch, searchTemplate };

/** Tells `listener` once this page is found to be paired, and of every later change. */
export function watchPairing(listener: (paired: boolean) => void): void {
  const check = (): Promise<void> =>
    searchTemplate().then(
      () => listener(true),
      () => listener(false),
    );
  addEventListener("message", ({ source, data }) => source === window && data?.type === CHANGED && check());
  // The extension may have announced itself before this script ran.
  void check();
}
