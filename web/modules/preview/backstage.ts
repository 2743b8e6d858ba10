// A page that runs where only the model sees it.
import type { Answer, Request } from "../../page/dom/dom";
import { failure, messageOf } from "../../platform/failure";
import type { Remote } from "../../platform/rpc";
import type { Opening, Operated } from "./protocol";
import { type Halt, type Owner, runPage } from "./running";

const patienceSeconds: number = 10;
const loadSeconds: number = 30;

export class Backstage {
  /** Why the page never ran or was stopped. */
  halted: Halt | undefined;
  readonly #life: AbortController = new AbortController();
  readonly #url: URL;
  readonly #page: Promise<Remote<Operated>>;
  #asked: Promise<void> = Promise.resolve();

  constructor(url: URL, opening: Opening, map: string, owner: Omit<Owner, "ended" | "halt">) {
    this.#url = url;
    const ended = this.#life.signal;
    const frame = unseenFrame(url, ended);
    const halt = (why: Halt): void => {
      this.halted = why;
      this.stop(why === "left" ? leaving() : silence(url));
    };
    const deadline = setTimeout(() => halt("silent"), loadSeconds * 1000);
    this.#page = new Promise((resolve, reject) => {
      const run = (): void => resolve(runPage(frame, opening, map, { ...owner, ended, halt }));
      frame.addEventListener("load", run, { once: true, signal: ended });
      ended.addEventListener("abort", () => reject(ended.reason));
    });
    this.#page.catch(() => {}).then(() => clearTimeout(deadline));
  }

  /** The answer is the page's, and may be anything. A page that does not give one in time is stopped. */
  ask(request: Request): Promise<Answer> {
    const answer = this.#answer(request);
    this.#asked = Promise.allSettled([this.#asked, answer]).then(() => {});
    return answer;
  }

  /** Waits for the questions that are open, such as the click that leads to another page. */
  idle(): Promise<void> {
    return this.#asked;
  }

  async #answer(request: Request): Promise<Answer> {
    const page = await this.#page;
    const deadline = setTimeout(() => {
      this.stop(hanging());
      freeProcess(this.#url);
    }, patienceSeconds * 1000);
    try {
      return Object(await page.serve(request));
    } catch (thrown) {
      this.#life.signal.throwIfAborted();
      throw failure("failed", `The page could not be read: ${messageOf(thrown).slice(0, 300)}`, "Call preview again.");
    } finally {
      clearTimeout(deadline);
    }
  }

  /** Removes the frame. Open and later questions fail with `reason`. */
  stop(reason: Error = failure("interrupted", "The preview was closed.", "Call preview again.")): void {
    this.#life.abort(reason);
  }
}

/** It is laid out and in the viewport, since the page tools go by what is drawn and a browser pauses a hidden frame. */
function unseenFrame(url: URL, ended: AbortSignal): HTMLIFrameElement {
  const frame = Object.assign(document.createElement("iframe"), { tabIndex: -1, referrerPolicy: "no-referrer" });
  frame.setAttribute("aria-hidden", "true");
  frame.setAttribute("data-tabkeel-private", "");
  frame.toggleAttribute("credentialless", crossOriginIsolated);
  const style =
    "all:initial;position:fixed;top:0;left:0;width:1280px;height:800px;opacity:0;pointer-events:none;z-index:-1";
  frame.style.cssText = `${style.replaceAll(";", "!important;")}!important`;
  frame.src = url.href;
  // Outside the body, which routers replace.
  document.documentElement.append(frame);
  ended.addEventListener("abort", () => frame.remove());
  keepFocusFrom(frame, ended);
  return frame;
}

/** What the user is typing must not land in a page that they cannot see. */
function keepFocusFrom(frame: HTMLIFrameElement, signal: AbortSignal): void {
  const giveBack = (event: FocusEvent): void => {
    const [left] = event.composedPath();
    if (left instanceof HTMLElement) setTimeout(() => document.activeElement === frame && left.focus());
  };
  addEventListener("focusout", giveBack, { capture: true, signal });
}

/**
 * The sandboxes' frames share the page's process, which goes on hanging for as long as one of them is left.
 * A sandbox ends when its frame is removed.
 */
function freeProcess(preview: URL): void {
  const { href } = new URL("sandbox.html", preview);
  for (const frame of document.querySelectorAll("iframe")) if (frame.src === href) frame.remove();
}

function hanging(): Error {
  return failure(
    "timeout",
    `The page did not answer for ${patienceSeconds} s, and was stopped.`,
    "Look for an endless loop in its code, then call preview again.",
  );
}

function leaving(): Error {
  return failure(
    "failed",
    "The page was stopped: it tried to go to an address or to reload itself.",
    "A preview only follows links to the project's pages, so the code may be right. Call preview again.",
  );
}

function silence(url: URL): Error {
  return failure(
    "unavailable",
    `Tabkeel's preview (${url}) did not start.`,
    `Serve that file as HTML, with no CSP or X-Frame-Options header that restricts it, and allow frame-src ${url.origin} in the page's CSP.`,
  );
}
