// Calls to the service worker, which alone has all of Chrome's APIs. It may be stopped
// between any two, so it keeps nothing in memory.
import { failure, messageOf, type TabkeelError } from "../platform/failure";

/** Functions whose arguments and results are JSON. */
export type Service = Record<string, (...args: never[]) => Promise<unknown>>;

interface Call {
  service: string;
  method: string;
  args: never[];
}

/** Call it as the service worker starts. Content scripts, which a page may have subverted, are not heard. */
export function serve(name: string, service: Service): void {
  chrome.runtime.onMessage.addListener((call: Call, sender, respond): boolean => {
    if (call.service !== name || sender.origin !== location.origin) return false;
    Promise.try(() => service[call.method](...call.args)).then(
      (result) => respond({ result }),
      (thrown: TabkeelError) =>
        respond({ error: { code: thrown?.code, message: messageOf(thrown), hint: thrown?.hint } }),
    );
    return true;
  });
}

/** The service of that name, for the extension's pages. */
export function remote<S extends Service>(service: string): S {
  const call = async (method: string, ...args: never[]): Promise<unknown> => {
    const { result, error } = await chrome.runtime.sendMessage({ service, method, args } satisfies Call);
    if (!error) return result;
    const { code = "failed", message, hint = "Try again." } = error;
    throw failure(code, message.replace(hint, "").trim(), hint);
  };
  return new Proxy({} as S, { get: (_, method: string) => call.bind(undefined, method) });
}
