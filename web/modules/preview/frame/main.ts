// The script of preview.html, which is loaded twice. Where a frame may navigate is up to its
// parent's policy, so the first copy is only a fence around the second, which becomes the page.
import { watchListeners } from "../../../page/dom/listeners";
import { connect } from "../../../platform/rpc";
import type { FromFence, Host, Opening, Operated } from "../protocol";
import { reportConsole } from "./console";
import { serveFiles } from "./files";
import { isSealed, reportWebRTC, stillFrames } from "./seal";
import { standInForStorage } from "./storage";

function forbidFrames(): void {
  const policy = { httpEquiv: "Content-Security-Policy", content: "frame-src 'none'" };
  document.head.append(Object.assign(document.createElement("meta"), policy));
}

function fence(opening: Opening, port: MessagePort, status: MessagePort): void {
  const report = (news: FromFence): void => status.postMessage(news);
  report("ready");
  const frame = Object.assign(document.createElement("iframe"), { title: document.title });
  // An extension serves nothing to its own sandboxed pages, so there the second copy is made from the first.
  if (origin === "null") frame.srcdoc = document.documentElement.outerHTML;
  else frame.src = "?page";
  // Otherwise the sandbox comes from the service worker, with the seal.
  if (opening.unsealed) frame.setAttribute("sandbox", "allow-scripts allow-forms");
  const open = (): void => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => report("unsealed");
    forbidFrames();
    frame.contentWindow?.postMessage(opening, "*", [port, port2]);
  };
  frame.addEventListener("load", open, { once: true });
  addEventListener("securitypolicyviolation", () => report("left"));
  document.body.append(frame);
}

/** Long enough for what a click sets off to reach the console before the answer. */
const AFTERMATH_MS = 50;

function operated(dom: string): Operated {
  const module: Promise<typeof import("../../../page/dom/dom")> = import(
    `data:text/javascript,${encodeURIComponent(dom)}`
  );
  const loaded = new Promise((resolve) => addEventListener("load", resolve));
  // The page may replace the timers.
  const later = setTimeout.bind(window);
  return {
    async serve(request) {
      await loaded;
      const answer = await (await module).serve(request, new AbortController().signal);
      await new Promise((resolve) => later(resolve, AFTERMATH_MS));
      return answer;
    },
  };
}

/** A router finds no route for this frame's own address. */
function standAtRoot(): void {
  try {
    history.replaceState(null, "", "/");
  } catch {
    // An extension's frame has no address to change, and WebKit lets no sandbox change its path.
  }
}

function become({ html, storage, unsealed, dom }: Opening, port: MessagePort): void {
  forbidFrames();
  // Opening keeps the policies and drops all listeners.
  document.open();
  standAtRoot();
  if (dom) watchListeners();
  const host = connect<Host>(port, dom ? operated(dom) : {});
  reportConsole(host.console.asEvent);
  if (!unsealed) {
    reportWebRTC();
    stillFrames();
  }
  standInForStorage(storage, host.storage.asEvent);
  serveFiles(host);
  document.write(html);
  document.close();
}

async function start({ data, source, ports: [port, status] }: MessageEvent<Opening>): Promise<void> {
  if (source !== parent || !status) return;
  removeEventListener("message", start);
  if (location.search !== "?page" && location.href !== "about:srcdoc") return fence(data, port, status);
  // Outside a sandbox, this page would run anyone's code under the origin that serves it.
  if (origin !== "null" || !(data.unsealed || (await isSealed().catch(() => false)))) return status.postMessage(null);
  // The page must not be able to bring up the question whether to run it unsealed.
  status.close();
  become(data, port);
}

addEventListener("message", start);
