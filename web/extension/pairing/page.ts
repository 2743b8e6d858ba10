// The paired page's side. It uses none of Chrome's APIs.
import type { Withdrawable } from "../../sdk/agent";
import { failure } from "../../sdk/failure";
import type { Fetched, WebBrowser } from "../../sdk/web";
import { type Answer, CALL, type Call, CHANGED, type SentPage } from "./protocol";

/** Without a pairing nothing answers, so this never settles. */
function ask<T>(method: Call["method"], argument?: unknown, call?: Withdrawable): Promise<T> {
  const { port1, port2 } = new MessageChannel();
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const withdraw = (): void => {
    port1.postMessage(null);
    reject(call?.signal.reason);
  };
  call?.signal.throwIfAborted();
  call?.signal.addEventListener("abort", withdraw);
  port1.onmessage = ({ data: { result, error } }: MessageEvent<Answer>) =>
    error ? reject(failure(error.code, error.message, error.hint)) : resolve(result as T);
  postMessage({ type: CALL, method, argument } satisfies Call, "/", [port2]);
  return promise.finally(() => {
    call?.signal.removeEventListener("abort", withdraw);
    port1.close();
  });
}

/** The extension, as the option `web.browser`. */
export const pairedBrowser: WebBrowser = {
  granted: (origin) => ask("granted", origin),
  searchTemplate: () => ask("searchTemplate"),
  async fetch(request, call): Promise<Fetched> {
    const { body, ...fetched } = await ask<SentPage>("fetch", request, call);
    return body === undefined ? fetched : { ...fetched, body: new Blob([Uint8Array.fromBase64(body)]) };
  },
};

/** Tells `listener` once this page is found to be paired, and of every later change. */
export function watchPairing(listener: (paired: boolean) => void): void {
  addEventListener("message", ({ source, data }) => {
    if (source === window && data?.type === CHANGED) listener(data.paired === true);
  });
  // The extension may have announced itself before this script ran.
  ask("searchTemplate").then(
    () => listener(true),
    () => listener(false),
  );
}
