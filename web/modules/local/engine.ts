// One loaded model: llama.cpp in wllama's Worker.
import { type ChatCompletionParams, LogLevel, Wllama } from "@wllama/wllama/esm/index.js";
import { failure, messageOf } from "../../platform/failure";
import { servingHint } from "../../platform/load";
import { hasGpu } from "./gpu";
import { checkFormat, checkSize, megabytes } from "./weights";

export interface Loading {
  id: string;
  weights: Blob;
  contextWindow: number;
  chatTemplate?: string;
}

const OUT_OF_MEMORY =
  /out of memory|\bOOM\b|bad_alloc|(failed|unable) to allocate|cannot (allocate|enlarge)|allocation failed/i;

function engineAt(base: string): string {
  return new URL("wllama/wllama.wasm", base).href;
}

function notStarted(cause: unknown): Error {
  return failure(
    "unavailable",
    `The on-device engine did not start (${messageOf(cause).slice(0, 300)}).`,
    `It needs a current Chrome or Edge, worker-src blob: and no Trusted Types. ${servingHint}`,
  );
}

const checked: Set<string> = new Set();

/** wllama waits for ever on a file that is missing or that this browser cannot compile. This also has it cached. */
export async function checkEngine(base: string): Promise<void> {
  if (checked.has(base)) return;
  try {
    const response = await fetch(engineAt(base));
    if (!response.ok) throw new Error(`HTTP ${response.status} for ${response.url}`);
    await WebAssembly.compile(await response.arrayBuffer());
    checked.add(base);
  } catch (thrown) {
    throw notStarted(thrown);
  }
}

export class Engine {
  readonly loading: Loading;
  readonly #base: string;
  readonly #wllama: Wllama;
  /** llama.cpp gives the cause of a failure only in its log. */
  #complaints: string[] = [];
  readonly #refused: PromiseWithResolvers<never> = Promise.withResolvers();

  constructor(base: string, loading: Loading) {
    this.loading = loading;
    this.#base = base;
    const quiet = (): void => {};
    const error = (said: unknown): void => {
      // A Worker that cannot start is only logged, and the load would wait for ever.
      if (said instanceof Event)
        this.#refused.reject(new Error((said as ErrorEvent).message ?? "its Worker was refused"));
      else this.#complaints = [...this.#complaints.slice(-20), messageOf(said).trim()];
    };
    this.#wllama = new Wllama(
      { default: engineAt(base) },
      { logger: { debug: quiet, log: quiet, warn: quiet, error } },
    );
    // Its build for older browsers would come from a CDN.
    this.#wllama.setCompat(null);
  }

  async load(): Promise<void> {
    const { id, weights, contextWindow, chatTemplate } = this.loading;
    checkSize(id, weights.size);
    await checkFormat(id, weights);
    const { deviceMemory = Infinity } = navigator as { deviceMemory?: number };
    // Running out may end the whole tab, so a hopeless case is not tried.
    if (weights.size * 2 > deviceMemory * 2 ** 30) throw this.#noMemory();
    await checkEngine(this.#base);
    const onGpu = await hasGpu();
    // The engine hears of an abort between two batches.
    const batch = onGpu ? 512 : 32;
    try {
      const loaded = this.#wllama.loadModel([weights], {
        n_ctx: contextWindow,
        n_parallel: 1,
        n_batch: batch,
        n_ubatch: batch,
        n_gpu_layers: onGpu ? undefined : 0,
        jinja: true,
        chat_template: chatTemplate,
        warmup: false,
        log_level: LogLevel.ERROR,
      });
      await Promise.race([loaded, this.#refused.promise]);
      if (!this.#wllama.getLoadedContextInfo().n_ctx) throw new Error("it could not be read");
    } catch (thrown) {
      throw this.#explained(thrown, "load");
    }
  }

  /** Rejects with the code `overflow` and llama.cpp's own words if the request does not fit. */
  async complete(request: ChatCompletionParams, signal: AbortSignal, onData: (chunk: unknown) => void): Promise<void> {
    this.#complaints = [];
    try {
      await this.#wllama.createChatCompletion({ ...request, stream: true, abortSignal: signal, onData });
    } catch (thrown) {
      if (signal.aborted) return;
      const overflow = [messageOf(thrown), ...this.#complaints].find((line) => /context size/i.test(line));
      throw overflow ? failure("overflow", overflow, "") : this.#explained(thrown, "run");
    }
  }

  free(): Promise<void> {
    return this.#wllama.exit();
  }

  #noMemory(): Error {
    const { id, weights, contextWindow } = this.loading;
    return failure(
      "out_of_memory",
      `This device has too little memory for ${id} (${megabytes(weights.size)}) with a window of ${contextWindow} tokens.`,
      "Close other tabs, lower model.contextWindow, or choose a smaller model.",
    );
  }

  #explained(thrown: unknown, step: "load" | "run"): Error {
    const said = [...this.#complaints, messageOf(thrown)];
    if (said.some((line) => OUT_OF_MEMORY.test(line))) return this.#noMemory();
    if (step === "load" && /worker|webassembly|wasm|fetch/i.test(messageOf(thrown))) return notStarted(thrown);
    return failure(
      "engine_failed",
      `The engine could not ${step} ${this.loading.id}: ${said[0].slice(0, 300)}`,
      "The file may be damaged or of a kind that the engine does not know. Get it again, or choose another model.",
    );
  }
}
