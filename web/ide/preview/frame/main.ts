// The script of preview.html, which is loaded twice. Where a frame may navigate is up to its
// parent's policy, so the first copy is only a fence around the second, which becomes the page.
import type { FromFence, FromPage, Opening } from "../protocol";
import { reportConsole } from "./console";
import { serveFiles } from "./files";
import { standInForStorage } from "./storage";

function forbidFrames(): void {
  const policy = { httpEquiv: "Content-Security-Policy", content: "frame-src 'none'" };
  document.head.append(Object.assign(document.createElement("meta"), policy));
}

function fence(opening: Opening, port: MessagePort, status: MessagePort): void {
  const report = (news: FromFence): void => status.postMessage(news);
  report("ready");
  const frame = Object.assign(document.createElement("iframe"), { src: "?page", title: document.title });
  const open = (): void => {
    forbidFrames();
    frame.contentWindow?.postMessage(opening, "*", [port]);
  };
  frame.addEventListener("load", open, { once: true });
  addEventListener("securitypolicyviolation", () => report("left"));
  document.body.append(frame);
}

function become({ html, storage }: Opening, port: MessagePort): void {
  const send = (message: FromPage, ports: MessagePort[] = []): void => port.postMessage(message, ports);
  forbidFrames();
  // Opening keeps the policies and drops all listeners.
  document.open();
  reportConsole(send);
  standInForStorage(storage, send);
  serveFiles(send);
  document.write(html);
  document.close();
}

function start({ data, source, ports: [port, status] }: MessageEvent<Opening>): void {
  // Framed without the sandbox attribute, this page would run anyone's code under the IDE's origin.
  if (origin !== "null" || source !== parent || !port) return;
  removeEventListener("message", start);
  if (status) fence(data, port, status);
  else become(data, port);
}

addEventListener("message", start);
