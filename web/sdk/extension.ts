// The extension, as a page that is paired with it sees it. This uses none of Chrome's APIs.
import { messageOf, resultOf } from "../platform/failure";
import {
  type Answer,
  CALL,
  type Call,
  CHANGED,
  PROTOCOL,
  requireProtocol,
  retried,
  updateHint,
} from "../platform/pairing";
import type { Fetched, WebBrowser } from "./web";

/** `Fetched` as JSON. */
export type Sent = { redirect: string } | (Omit<Exclude<Fetched, { redirect: string }>, "body"> & { base64?: string });

export function received(sent: Sent): Fetched {
  if ("redirect" in sent) return sent;
  const { base64, ...fetched } = sent;
  return base64 === undefined ? fetched : { ...fetched, body: new Blob([Uint8Array.fromBase64(base64)]) };
}

/** In a page that was never paired nothing answers, so this never settles. */
function ask<Result>(method: Call["method"], argument?: unknown, signal?: AbortSignal): Promise<Result> {
  return retried(async () => {
    signal?.throwIfAborted();
    const { port1, port2 } = new MessageChannel();
    const { promise, resolve, reject } = Promise.withResolvers<MessageEvent<Answer<Result>>>();
    const withdraw = (): void => {
      port1.postMessage(null);
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", withdraw);
    port1.onmessage = resolve;
    postMessage({ type: CALL, protocol: PROTOCOL, method, argument } satisfies Call, "/", [port2]);
    const { data: answer } = await promise.finally(() => {
      signal?.removeEventListener("abort", withdraw);
      port1.close();
    });
    if (!answer) throw new Error("The service worker stopped.");
    requireProtocol("The extension", answer.protocol);
    return resultOf(answer);
  });
}

/** The extension, as the option `web.browser`. */
export const pairedBrowser: WebBrowser = {
  granted: (origin) => ask("granted", origin),
  revokedAt: (origin) => ask("revokedAt", origin),
  searchTemplate: () => ask("searchTemplate"),
  fetch: async (request, { signal }) => received(await ask("fetch", request, signal)),
};

/**
 * Tells `listener` once this page is found to be paired, and of every later change.
 * `obstacle` says why the extension cannot be used, if it speaks another protocol.
 */
export function watchPairing(listener: (paired: boolean, obstacle?: string) => void): void {
  const check = (): Promise<void> =>
    ask("searchTemplate").then(
      () => listener(true),
      (thrown) => listener(false, thrown.hint === updateHint ? messageOf(thrown) : undefined),
    );
  addEventListener("message", ({ source, data }) => source === window && data?.type === CHANGED && check());
  // The extension may have announced itself before this script ran.
  void check();
}
