// Gives the compiler a Worker, so that a large file does not freeze the page.
import { failure } from "../../../platform/failure";
import { load, servingHint } from "../../../platform/load";
import type { Started } from "../../../sdk/spawn";
import type { TaskHost } from "../../../sdk/tasks";
import type { Piece } from "./rewrite";
import type { Compiled } from "./unit";

export class RewritingThread {
  #host: TaskHost;
  #running: (Started & { failed: Promise<never> }) | undefined;

  constructor(host: TaskHost) {
    this.#host = host;
  }

  async rewrite(pieces: Piece[]): Promise<Compiled[]> {
    const { options, base } = this.#host;
    if (options.thread === "page")
      return (await load<typeof import("./rewrite")>(base, "code-rewrite.js")).rewriteAll(pieces);
    this.#running ??= this.#start();
    const { port1, port2 } = new MessageChannel();
    const answer = new Promise<Compiled[]>((resolve) => {
      port1.onmessage = ({ data }: MessageEvent<Compiled[]>): void => resolve(data);
    });
    this.#running.worker.postMessage(pieces, [port2]);
    return Promise.race([answer, this.#running.failed]).finally(() => port1.close());
  }

  close(): void {
    this.#running?.end();
    this.#running = undefined;
  }

  #start(): Started & { failed: Promise<never> } {
    const started = this.#host.worker("code-worker.js");
    const failed = new Promise<never>((_, reject) => {
      started.worker.onerror = (event: ErrorEvent): void => {
        event.preventDefault();
        this.close();
        reject(failure("unavailable", `code-worker.js failed: ${event.message ?? "it did not load"}.`, servingHint));
      };
    });
    return { ...started, failed };
  }
}
