// Rewrites JavaScript off the main thread.
import { type Piece, rewriteAll } from "./rewrite";

addEventListener("message", ({ data, ports }: MessageEvent<Piece[]>): void => ports[0].postMessage(rewriteAll(data)));
