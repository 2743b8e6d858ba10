// Tells what the page's scripts do during an action that no event announces. It must run in their world.
import { reportDialogs } from "./dialogs";
import { type Commit, ORDER, type Order, tell, type View, viewsOf } from "./news";
import { standIn } from "./stand-in";
import { WorkCount } from "./work";

const KEY: symbol = Symbol.for("tabkeel.probe.1");

/** Makes this world follow the orders of the DOM module. Between actions the page's functions are its own. */
export function installProbe(): void {
  if (KEY in globalThis) return;
  Object.defineProperty(globalThis, KEY, { value: true });
  let action: AbortController | undefined;
  addEventListener(ORDER, (event) => {
    const order = (event as CustomEvent<Order>).detail;
    action?.abort();
    if (order === "end") return;
    action = new AbortController();
    const work = new WorkCount(action.signal);
    for (const view of viewsOf(self)) {
      work.follow(view);
      reportDialogs(view, action.signal);
      watchExits(view, order === "confined", action.signal);
    }
  });
}

function watchExits(view: View, confined: boolean, ended: AbortSignal): void {
  const stop = (commit: Commit): null => {
    tell({ kind: "stopped", commit });
    return null;
  };
  standIn(view, "open", ended, (open, [address = "", target, features]) => {
    if (/^_(self|top|parent)$/i.test(String(target))) return open();
    if (confined) return stop("leave");
    const opened = open();
    const closed = /noopener|noreferrer/i.test(String(features)) ? "unknown" : "blocked";
    const url = URL.parse(String(address) || "about:blank", view.document.baseURI)?.href ?? "";
    tell({ kind: "window", url, fate: opened ? "opened" : closed });
    return opened;
  });
  if (confined) standIn(view.HTMLFormElement.prototype, "submit", ended, () => void stop("submit"));
  // The click of a link that is not in the document reaches no listener.
  standIn(view.HTMLElement.prototype, "click", ended, (click, _, self) => {
    const link = self as HTMLAnchorElement;
    if (link.isConnected || link.localName !== "a" || link.target !== "_blank" || link.download) return click();
    if (confined) return void stop("leave");
    tell({ kind: "window", url: link.href, fate: "unknown" });
    return click();
  });
}
