// Moves the focus. A page in the background, or beside the extension's panel, is sent no focus events
// by the browser, and its widgets open and commit on those.
import { commit } from "./editing";
import { focused, rest } from "./receiver";

/** With no element, the focus leaves the one that has it. */
export function moveFocus(to: HTMLElement | undefined, options?: FocusOptions): void {
  const from = focused();
  if (from === to) return;
  const heard: Set<string> = new Set();
  const listening = new AbortController();
  from.addEventListener("blur", () => heard.add("blur"), { signal: listening.signal });
  to?.addEventListener("focus", () => heard.add("focus"), { signal: listening.signal });
  if (to) to.focus(options);
  else from.blur();
  listening.abort();
  const now = focused();
  if (now === from) return;
  rest(undefined);
  commit(from);
  if (!heard.has("blur") && from !== from.ownerDocument.body) send(from, "blur", "focusout", to);
  if (!heard.has("focus") && now === to) send(to, "focus", "focusin", from);
}

function send(element: HTMLElement, own: string, bubbling: string, relatedTarget?: HTMLElement): void {
  element.dispatchEvent(new FocusEvent(own, { composed: true, relatedTarget }));
  element.dispatchEvent(new FocusEvent(bubbling, { composed: true, bubbles: true, relatedTarget }));
}
