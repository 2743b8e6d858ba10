// Calls to the service worker, which alone has all of Chrome's APIs. It may be stopped
// between any two, so it keeps nothing in memory.
import { outcomeOf, resultOf } from "../platform/failure";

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
    void outcomeOf(() => service[call.method](...call.args)).then(respond);
    return true;
  });
}

/** The service of that name, for the extension's pages. */
export function remote<S extends Service>(service: string): S {
  const call = async (method: string, ...args: never[]): Promise<unknown> => {
    const outcome = await chrome.runtime.sendMessage({ service, method, args } satisfies Call);
    if (outcome.error?.code === "failed") outcome.error.hint ||= "Try again.";
    return resultOf(outcome);
  };
  return new Proxy({} as S, { get: (_, method: string) => call.bind(undefined, method) });
}
