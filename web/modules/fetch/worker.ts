// Reads one page off the main thread.
import { read, type Source } from "./read";

addEventListener("message", ({ data }: MessageEvent<Source>): void => postMessage(read(data)));
