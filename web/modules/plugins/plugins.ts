// Downloads plugins and runs their commands in sandboxes. What a command means is in wasm/plugin.

import { downloadScript } from "../../platform/download";
import { failure, messageOf, problemOf } from "../../platform/failure";
import { load } from "../../platform/load";
import type { HostMethods } from "../../sdk/types.gen";
import type { Sandbox } from "../sandbox/sandbox";
import type { Outcome, Runner } from "./runner";

const maxModule: number = 64 << 20;

interface Plugin {
  origin: string;
  /** Kept, so that a restart runs the module that described the tools. */
  bytes: ArrayBuffer;
  runner: string;
  /** A sandbox that has the module compiled, and nothing to do. */
  idle?: Sandbox;
}

export class Plugins {
  #base: string;
  #closed: AbortSignal;
  #loaded: Map<string, Plugin> = new Map();

  constructor(base: string, closed: AbortSignal) {
    this.#base = base;
    this.#closed = closed;
    closed.addEventListener("abort", () => {
      for (const { idle } of this.#loaded.values()) idle?.stop();
      this.#loaded.clear();
    });
  }

  async run(
    { url, ...command }: HostMethods["plugin"]["params"],
    withdrawn: AbortSignal,
  ): Promise<Outcome & { origin?: string }> {
    const signal = AbortSignal.any([withdrawn, this.#closed]);
    try {
      const plugin = this.#loaded.get(url) ?? (await this.#download(url, signal));
      const { startSandbox } = await load<typeof import("../sandbox/sandbox")>(this.#base, "sandbox.js");
      signal.throwIfAborted();
      const sandbox = plugin.idle ?? startSandbox({ base: this.#base, script: plugin.runner, input: plugin.bytes });
      if (!plugin.idle) {
        sandbox.ended.catch(() => {
          if (plugin.idle === sandbox) plugin.idle = undefined;
        });
      }
      plugin.idle = undefined;
      const stop = (): void => sandbox.stop();
      signal.addEventListener("abort", stop);
      const outcome = await sandbox
        .connect<Runner>()
        .run(command)
        .finally(() => signal.removeEventListener("abort", stop));
      if (plugin.idle || outcome.problem || signal.aborted) sandbox.stop();
      else plugin.idle = sandbox;
      return { ...outcome, origin: plugin.origin };
    } catch (thrown) {
      return { problem: problemOf(thrown) };
    }
  }

  async #download(url: string, signal: AbortSignal): Promise<Plugin> {
    const [bytes, runner] = await Promise.all([
      download(url, signal),
      downloadScript(this.#base, "plugin-runner.js", signal),
    ]);
    const plugin = { origin: new URL(url, document.baseURI).origin, bytes, runner };
    this.#loaded.set(url, plugin);
    return plugin;
  }
}

async function download(url: string, signal: AbortSignal): Promise<ArrayBuffer> {
  // Counted as it comes, since Content-Length may be absent or that of a compressed body.
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk: Uint8Array, next: TransformStreamDefaultController<Uint8Array>): void {
      size += chunk.length;
      if (size > maxModule) throw new RangeError();
      next.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await new Response(response.body?.pipeThrough(limit)).arrayBuffer();
  } catch (thrown) {
    if (size > maxModule) throw failure("too_large", `${url} is over ${maxModule >> 20} MiB.`, "Build a smaller one.");
    throw failure(
      "unavailable",
      `${url} could not be downloaded (${messageOf(thrown)}).`,
      "Check the URL. Another origin must send CORS headers, and the page's CSP must allow it in connect-src.",
    );
  }
}
