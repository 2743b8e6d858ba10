// Runs a built page in a frame that has loaded preview.html, for the IDE's pane and for the preview tool.
import { TraceMap } from "@jridgewell/trace-mapping";
import { messageOf } from "../../platform/failure";
import { connect, type Remote } from "../../platform/rpc";
import type { Methods } from "../../sdk/types.gen";
import { type Line, placesIn } from "./output";
import { type FromFence, type Host, maxText, type Opening, type Operated } from "./protocol";

type Served = Methods["preview.file"]["result"];

/** "left" is a page that tried to navigate, and "unsealed" one that waits for the user's yes. */
export type Halt = "left" | "silent" | "unsealed";

/** Whoever shows a page. Nothing here is called once `ended` has fired. */
export interface Owner {
  ended: AbortSignal;
  file(address: string): Promise<Served>;
  say(line: Line): void;
  /** The page's localStorage, as JSON. */
  store(json: string): void;
  /** A link to another HTML file was clicked. */
  follow(path: string): Promise<void>;
  halt(why: Halt): void;
}

/** A browser does not tell a frame's error page from its real one, but only the real one answers. */
const answerMs: number = 5000;
const maxStorage: number = 5 << 20;
const maxFiles: number = 1000;

/** `map` is the source map of the page's modules, or "". */
export function runPage(frame: HTMLIFrameElement, opening: Opening, map: string, owner: Owner): Remote<Operated> {
  const [page, fence] = [new MessageChannel(), new MessageChannel()];
  const halt = (why: Halt): unknown => owner.ended.aborted || owner.halt(why);
  const deadline = setTimeout(() => halt("silent"), answerMs);
  fence.port1.onmessage = ({ data }: MessageEvent<FromFence>) =>
    data === "ready" ? clearTimeout(deadline) : halt(data);
  frame.contentWindow?.postMessage(opening, "*", [page.port2, fence.port2]);
  return connect<Operated>(page.port1, hostFor(owner, map ? new TraceMap(map) : undefined), { closed: owner.ended });
}

/** The page may pass anything, and may go on calling after its run has ended. */
function hostFor(owner: Owner, map: TraceMap | undefined): Host {
  const current = (): boolean => !owner.ended.aborted;
  const text = (value: unknown): string => (typeof value === "string" ? value.slice(0, maxText) : "");
  const warn = (said: string): unknown => current() && owner.say({ level: "warn", text: said, places: [], count: 1 });
  let allowance = maxFiles;
  const served = async (address: unknown): Promise<Served | undefined> => {
    if (!current()) return undefined;
    try {
      if (allowance-- <= 0) throw new Error("The page has asked for too many files. Reload it.");
      return await owner.file(text(address));
    } catch (thrown) {
      warn(messageOf(thrown));
      return undefined;
    }
  };
  return {
    console(given, said, stack) {
      const level = given === "error" || given === "warn" ? given : "log";
      if (current()) owner.say({ level, text: text(said), places: placesIn(text(stack), map), count: 1 });
    },
    storage(json) {
      if (current() && typeof json === "string" && json.length <= maxStorage) owner.store(json);
    },
    file: async (address) => (await served(address))?.url,
    async link(address) {
      const file = await served(address);
      if (!file || !current()) return;
      if (/\.html?$/i.test(file.path)) await owner.follow(file.path);
      else warn(`Did not open ${file.path}: it is not an HTML file.`);
    },
  };
}
