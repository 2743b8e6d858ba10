// How the probe among the page's scripts and the DOM module talk. In the extension they are in
// different worlds, which share only events and strings. A page can forge news, so it grants nothing.

export const ORDER = "tabkeel-action";
const NEWS = "tabkeel-effect";

export type Order = "free" | "confined" | "end";
export type Work = "timer" | "request";
export type Commit = "submit" | "leave";

export type News =
  | { kind: "work"; work: Work; change: 1 | -1 }
  | { kind: "dialog"; dialog: string; text: string; shown: boolean; answer: string | boolean | null }
  | { kind: "window"; url: string; fate: "opened" | "blocked" | "unknown" }
  | { kind: "stopped"; commit: Commit };

export function tell(news: News): void {
  dispatchEvent(new CustomEvent(NEWS, { detail: JSON.stringify(news) }));
}

export function hearNews(ended: AbortSignal, hear: (news: News) => void): void {
  addEventListener(NEWS, (event) => hear(JSON.parse((event as CustomEvent<string>).detail)), { signal: ended });
}

export function order(detail: Order): void {
  dispatchEvent(new CustomEvent(ORDER, { detail }));
}

/** The events after which a page's handlers answer an action. */
export const INPUT_EVENTS: string[] =
  "pointerover pointermove pointerdown mousedown pointerup mouseup click dblclick contextmenu keydown keyup beforeinput input change paste focusin focusout wheel drop dragend".split(
    " ",
  );

/** Unlike a timer, a message is not held back in a background tab. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}

export type View = Window & typeof globalThis;

/** A window, and the frames in it that are of its origin. */
export function viewsOf(view: Window): View[] {
  const frames = Array.from({ length: view.length }, (_, index) => view[index]);
  // The prototype of a window of another origin is null.
  return [view as View, ...frames.filter((frame) => frame && Object.getPrototypeOf(frame)).flatMap(viewsOf)];
}
