// What a tab, or a frame in it, loads while a call is using it.
import { placeOf } from "./places";

interface Navigation {
  tabId: number;
  frameId: number;
  url: string;
  error?: string;
}

interface Listenable<Details> {
  addListener(listener: (details: Details) => undefined, ...options: never[]): void;
  removeListener(listener: (details: Details) => undefined): void;
}

export class Traffic {
  /** A navigation has begun, and has neither arrived nor failed. */
  leaving: boolean = false;
  /** A new document has taken the place of the first. */
  arrived: boolean = false;
  failed: { url: string; error: string } | undefined;
  response: { status: number; headers: Record<string, string> } | undefined;
  /** The page's requests that have no answer yet. Only those to granted sites are seen. */
  readonly requests: Set<string> = new Set();
  /** The windows that the page has opened. */
  readonly opened: { tabId: number; url: string }[] = [];
  readonly #stops: (() => void)[] = [];

  constructor(id: number) {
    const { tabId: tab, frameId } = placeOf(id);
    const { webNavigation, webRequest } = chrome;
    const onOwn = (event: Listenable<Navigation>, note: (details: Navigation) => void): void =>
      this.#on(event, (details) => {
        if (details.tabId === tab && details.frameId === frameId && details.url !== "about:blank") note(details);
      });
    onOwn(webNavigation.onBeforeNavigate, () => {
      this.leaving = true;
    });
    onOwn(webNavigation.onCommitted, () => {
      this.leaving = false;
      this.arrived = true;
      this.failed = undefined;
      this.requests.clear();
    });
    // A frame goes with its tab's page.
    this.#on<Navigation>(webNavigation.onCommitted, (details) => {
      this.arrived ||= frameId !== 0 && details.tabId === tab && details.frameId === 0;
    });
    onOwn(webNavigation.onErrorOccurred, ({ url, error = "" }) => {
      this.leaving = false;
      // An aborted navigation leaves the page as it was: a download, a 204, or one that another overtook.
      if (error !== "net::ERR_ABORTED") this.failed = { url, error };
    });
    this.#on<chrome.webNavigation.WebNavigationSourceCallbackDetails>(
      webNavigation.onCreatedNavigationTarget,
      (details) => details.sourceTabId === tab && this.opened.push(details),
    );

    const urls = ["http://*/*", "https://*/*"];
    const scripted = { tabId: tab, urls, types: ["xmlhttprequest", "script"] };
    type Request = { requestId: string };
    this.#on<Request>(webRequest.onBeforeRequest, ({ requestId }) => this.requests.add(requestId), scripted);
    this.#on<Request>(webRequest.onCompleted, ({ requestId }) => this.requests.delete(requestId), scripted);
    this.#on<Request>(webRequest.onErrorOccurred, ({ requestId }) => this.requests.delete(requestId), scripted);
    this.#on<chrome.webRequest.OnResponseStartedDetails>(
      webRequest.onResponseStarted,
      ({ statusCode, responseHeaders = [] }) => {
        const headers = responseHeaders.map(({ name, value = "" }) => [name.toLowerCase(), value]);
        this.response = { status: statusCode, headers: Object.fromEntries(headers) };
      },
      { tabId: tab, urls, types: ["main_frame"] },
      ["responseHeaders"],
    );
  }

  #on<Details>(event: Listenable<Details>, note: (details: Details) => unknown, ...options: unknown[]): void {
    const listener = (details: Details): undefined => void note(details);
    event.addListener(listener, ...(options as never[]));
    this.#stops.push(() => event.removeListener(listener));
  }

  stop(): void {
    for (const stop of this.#stops) stop();
  }
}
