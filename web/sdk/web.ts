// The option `web`: how the web toolset reaches the internet.
import type { Withdrawable } from "./create-options";
import type { HostMethods, Options } from "./types.gen";

export interface SearchResult {
  title: string;
  url: string;
  snippet?: string;
}

export interface WebOptions extends Omit<NonNullable<Options["web"]>, "search" | "browser" | "tabs" | "screenshots"> {
  /** Answers `web_search`. */
  search?(query: string, call: Withdrawable): SearchResult[] | Promise<SearchResult[]>;
  /** Takes the place of the page's own fetch, with the user's logins. The extension is one. */
  browser?: WebBrowser;
}

export interface FetchRequest {
  url: string;
  /** The validators of a stored copy. */
  etag?: string;
  modified?: string;
}

export type Fetched =
  /** The address leads to another origin, which was neither asked nor read. */
  | { redirect: string }
  | {
      url: string;
      status: number;
      /** By lower-case name. A page that scripts drew must have no validators, which speak only for its markup. */
      headers: Record<string, string>;
      /** The bytes as they were served. A 304 has neither this nor `html`. */
      body?: Blob;
      /** In place of `body`: the page as it was rendered, without what is hidden, private or secret. */
      html?: string;
      /** The text was still changing at the deadline. */
      unsettled?: boolean;
    };

export interface WebBrowser {
  /** Whether the user has granted this origin. The other methods refuse any that is not. */
  granted(origin: string): Promise<boolean>;
  /** When that grant was last taken back, or 0. What the user had allowed for the origin before then is void. */
  revokedAt?(origin: string): Promise<number>;
  fetch(request: FetchRequest, call: Withdrawable): Promise<Fetched>;
  /** The address of a page of search results, with `{query}` in it, or "". */
  searchTemplate?(): Promise<string>;
  tabs?: WebTabs;
}

export interface WebTab {
  id: number;
  url: string;
  title: string;
  /** The tab is the user's own. `since` is when they handed it over, and `selection` the text selected then. */
  lent?: { since: number; selection: string };
  /** This is a frame of another origin in that tab. */
  frameOf?: number;
}

export interface Screenshot {
  mimeType: string;
  /** In base64. Nothing secret or private shows in it. */
  data: string;
  /** Those of the page and of each frame that it shows. */
  origins: string[];
}

/** A call that names an `origin` fails as `conflict`, and does nothing, if the tab has left that origin. */
export interface WebTabs {
  /** Resolves once the page has loaded. */
  open(url: string, call: Withdrawable): Promise<WebTab | { redirect: string }>;
  /** The agent's tabs. One on an origin that is not granted has only that origin as `url`, and no title. */
  list(): Promise<WebTab[]>;
  close(id: number): Promise<void>;
  /**
   * Does the work of a page tool, or calls the stand-in for the tab's modelContext. If the page
   * navigates because of it, this waits for the next page and gives `navigated`, or `redirect`
   * where the tab was kept from going to another origin.
   */
  ask(
    request: { id: number; origin: string; method: "page" | "getTools" | "executeTool"; body: string },
    call: Withdrawable,
  ): Promise<{ answer?: string; navigated?: string; redirect?: string }>;
  /** Without it, `page_screenshot` is not offered. */
  screenshot?(request: { id: number; origin: string }, call: Withdrawable): Promise<Screenshot>;
}

/** What the runtime is told of the option. The functions stay in the page. */
export function webData(web: WebOptions | undefined): Options["web"] {
  if (!web) return undefined;
  const { search, browser, ...data } = web;
  // A Worker would resolve a path against its own script.
  if (/^\.{0,2}\//.test(data.searxng ?? "")) data.searxng = new URL(String(data.searxng), document.baseURI).href;
  return {
    ...data,
    search: Boolean(search),
    browser: Boolean(browser),
    tabs: Boolean(browser?.tabs),
    screenshots: Boolean(browser?.tabs?.screenshot),
  };
}

/** Answers what the runtime asks of `web.browser`. A failure is data, so that it keeps its code and hint. */
export async function askBrowser(
  browser: WebBrowser | undefined,
  { op, id = 0, url = "", origin = "", body = "" }: HostMethods["browser"]["params"],
  signal: AbortSignal,
): Promise<HostMethods["browser"]["result"]> {
  const tabs = browser?.tabs as WebTabs;
  const work = (): unknown => {
    if (op === "granted") return browser?.granted(origin);
    if (op === "revokedAt") return browser?.revokedAt?.(origin) ?? 0;
    if (op === "searchTemplate") return browser?.searchTemplate?.() ?? "";
    if (op === "open") return tabs.open(url, { signal });
    if (op === "list") return tabs.list();
    if (op === "close") return tabs.close(id);
    if (op === "screenshot") return tabs.screenshot?.({ id, origin }, { signal });
    return tabs.ask({ id, origin, method: op, body }, { signal });
  };
  try {
    return { data: await work() };
  } catch (thrown) {
    const { code = "failed", message = String(thrown), hint = "" } = Object(thrown);
    return {
      error: { code: typeof code === "string" ? code : "failed", message: message.replace(hint, "").trim(), hint },
    };
  }
}
