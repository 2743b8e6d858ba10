// What passes between Tabkeel and the previewed page. The page can forge all that it sends.
import type { Answer, Request } from "../../page/dom/dom";

export type Level = "log" | "warn" | "error";

/** Sent once, with two ports: the page's, and the fence's. */
export interface Opening {
  html: string;
  /** localStorage, as JSON. */
  storage: string;
  /** The user lets the page run where the browser cannot cut it off from the network. */
  unsealed: boolean;
  /** The source of dom.js, for a page that a model operates. */
  dom?: string;
}

/** "unsealed" says that the page was not run, since it could have reached the network. */
export type FromFence = "ready" | "left" | "unsealed";

/** All that the page can ask of Tabkeel. */
export interface Host {
  console(level: Level, text: string, stack: string): void;
  storage(json: string): void;
  link(address: string): Promise<void>;
  /** Gives a data URL. */
  file(address: string): Promise<string | undefined>;
}

/** What the page offers, if it was given dom.js. */
export interface Operated {
  /** Answers once the page has loaded. */
  serve(request: Request): Promise<Answer>;
}

export const maxText: number = 2000;
