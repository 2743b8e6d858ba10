// What an action causes besides a change of the page: a submission, a navigation, a window, a download, a dialog.
import { withoutSecrets } from "../address";
import { quote } from "../outline";
import { watchPasswords } from "../passwords";
import { isSecret } from "../reach";
import { addressOf, isLink, leaves, opensWindow } from "./commits";
import { type Commit, type News, nextTask, tell, type View, viewsOf } from "./news";

const MAX_SENTENCES = 8;
const FATES = {
  opened: "A new window was opened at",
  blocked: "The browser blocked a new window at",
  unknown: "The browser was asked for a new window, which it may have blocked, at",
};

export class Happenings {
  /** What confinement kept the page from. */
  stopped: Commit | undefined;
  submission: Event | undefined;
  /** The fields that failed the browser's validation. */
  readonly invalid: Set<EventTarget | null> = new Set();
  /** Aborts when the document begins to go, after which there is little time to answer. */
  readonly leaving: AbortController = new AbortController();
  readonly #sentences: Set<string> = new Set();
  readonly #address: string = location.href;
  readonly #confined: boolean;
  #destination: string = "";
  /** What the user touched meanwhile. Their own doing is not stopped. */
  readonly #touched: Set<EventTarget> = new Set();

  constructor(roots: Set<Document | ShadowRoot>, confined: boolean, ended: AbortSignal) {
    this.#confined = confined;
    const options = { capture: true, signal: ended };
    // These two events do not leave a shadow root. In a document, the window hears them before the app does.
    for (const root of roots) {
      const first = (root as Document).defaultView ?? root;
      first.addEventListener("submit", (event) => this.#submit(event), options);
      first.addEventListener("invalid", ({ target }) => this.invalid.add(target), options);
    }
    // A frame in a shadow root is not among its window's frames.
    const drawn = [...roots].flatMap((root) => (root as Document).defaultView ?? []);
    for (const view of new Set([...viewsOf(self), ...drawn])) {
      view.addEventListener("click", (event) => this.#click(event), options);
      for (const type of ["pointerup", "keydown"]) view.addEventListener(type, (event) => this.#touch(event), options);
      const { navigation } = view as { navigation?: Navigation };
      navigation?.addEventListener("navigate", (event) => this.#navigate(event, view), options);
    }
    addEventListener("pagehide", () => this.#leave(), options);
  }

  hear(news: News): void {
    if (news.kind === "stopped") this.stopped ??= news.commit;
    else if (news.kind === "window") this.#say(`${FATES[news.fate]} ${placeOf(news.url)}.`);
    else if (news.kind === "dialog") this.#say(dialogSentence(news));
  }

  sentences(): string[] {
    const sentences = [...this.#sentences];
    // Neither says that the form arrived: an app may take the event and still refuse it.
    if (this.submission?.defaultPrevented) sentences.unshift("The form went to the page's own script.");
    else if (this.submission) sentences.unshift("The browser was asked to send the form.");
    if (location.href !== this.#address) sentences.push(`The page's address changed, to ${placeOf(location.href)}.`);
    return sentences;
  }

  #say(sentence: string): void {
    if (this.#sentences.size < MAX_SENTENCES) this.#sentences.add(sentence);
  }

  #leave(): void {
    this.#sentences.add(`The page is leaving${this.#destination && ` for ${this.#destination}`}.`);
    this.leaving.abort();
  }

  #stop(event: Event, commit: Commit): void {
    event.preventDefault();
    event.stopImmediatePropagation();
    this.stopped ??= commit;
  }

  #touch(event: Event): void {
    // The panel may stand inside a form, and typing in it is no use of that form.
    if (!event.isTrusted || (event.target as Element).localName === "tabkeel-agent") return;
    for (const node of event.composedPath()) this.#touched.add(node);
  }

  #submit(event: Event): void {
    if (event.target && this.#touched.has(event.target)) return;
    if (this.#confined) this.#stop(event, "submit");
    else this.submission = event;
  }

  async #click(event: Event): Promise<void> {
    const [first] = event.composedPath() as HTMLInputElement[];
    if (first.type === "file") void this.#askForFile(event);
    const link = event.composedPath().find(isLink);
    if (!link || event.isTrusted || !leaves(link)) return;
    if (this.#confined) return this.#stop(event, "leave");
    const elsewhere = opensWindow(link);
    await null;
    if (elsewhere && !event.defaultPrevented) this.#say(`${FATES.unknown} ${placeOf(addressOf(link)?.href ?? "")}.`);
  }

  /** An upload cancels the click, and gives the file itself. */
  async #askForFile(click: Event): Promise<void> {
    await null;
    if (!click.defaultPrevented)
      this.#say("The page asked for a file. Give page_fill the file field's ref and a path.");
  }

  async #navigate(event: NavigateEvent, view: View): Promise<void> {
    const { destination, downloadRequest, formData, userInitiated } = event;
    if (destination.sameDocument) return;
    if (typeof downloadRequest === "string") {
      return this.#say(`The page began a download of ${downloadRequest ? quote(downloadRequest) : "a file"}.`);
    }
    if (this.#confined && event.cancelable && !(userInitiated && this.#touched.size > 0)) {
      return this.#stop(event, formData ? "submit" : "leave");
    }
    const entry = navigation.currentEntry;
    const loaded = new Promise((resolve) => view.frameElement?.addEventListener("load", resolve, { once: true }));
    const place = placeOf(destination.url);
    if (view === self) this.#destination = place;
    // A later listener may cancel the navigation, or make it one within the document.
    await nextTask();
    if (event.defaultPrevented || event.signal.aborted) return;
    if (view !== self) return waitFor(loaded);
    if (navigation.currentEntry !== entry || navigation.transition) return waitFor(navigation.transition?.finished);
    if (/^https?:/.test(destination.url)) this.#leave();
    else this.#say(`The browser was asked to open ${place}.`);
  }
}

/** Has the action wait for something as for a request. */
async function waitFor(work: Promise<unknown> | undefined): Promise<void> {
  tell({ kind: "work", work: "request", change: 1 });
  await Promise.allSettled([work]);
  tell({ kind: "work", work: "request", change: -1 });
}

function placeOf(address: string): string {
  const url = URL.parse(address);
  return quote(url && /^https?:/.test(url.protocol) ? withoutSecrets(url) : (url?.protocol ?? ""), 300);
}

function dialogSentence({ dialog, text, shown, answer }: News & { kind: "dialog" }): string {
  const said = (words: string): string => quote(watchPasswords().hideIn(words), 500);
  if (dialog === "alert") return `The page gave an alert: ${said(text)}.`;
  const asked = `The page asked, in a ${dialog === "prompt" ? "prompt" : "confirm"} dialog: ${said(text)}.`;
  if (!shown) return `${asked} Only the user may answer, and they cannot see this page, so it was declined.`;
  if (typeof answer !== "string") return `${asked} The user ${answer ? "accepted" : "declined"}.`;
  const secret = isSecret(document.createElement("input"), text);
  return `${asked} The user answered${secret ? ", with a secret" : ` ${said(answer)}`}.`;
}
