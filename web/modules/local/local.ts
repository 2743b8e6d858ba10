// The on-device model: dist/local.js. Only `download` fetches weights.
import type { ChatCompletionParams } from "@wllama/wllama/esm/index.js";
import { failure, messageOf, problemOf } from "../../platform/failure";
import type { StoredModel, Transfer } from "../../sdk/local";
import type { HostMethods } from "../../sdk/types.gen";
import { checkEngine } from "./engine";
import { askHub, type Source, statedSize } from "./hub";
import { alone, checkRoom, discard, keep, stored } from "./shelf";
import { Turns } from "./turns";
import { checkFormat, checkSize } from "./weights";

export { list } from "./shelf";

const KEEP_ALIVE_MS = 30_000;
const turns: Turns = new Turns();

export async function sizeAt(source: Source): Promise<number> {
  const size = await statedSize(source);
  checkSize(source.id, size);
  return size;
}

async function transfer(
  base: string,
  model: StoredModel,
  signal: AbortSignal | undefined,
  work: () => Promise<void>,
): Promise<StoredModel> {
  try {
    // No weights are fetched for an engine that is not there, and the first use may be offline.
    await checkEngine(base);
    await alone(model.id, signal, work);
  } catch (thrown) {
    if (signal?.aborted) throw failure("aborted", "It was cancelled, and nothing was kept.", "");
    if ((thrown as Error).name === "TabkeelError") throw thrown;
    throw failure(
      "download_failed",
      `${model.id} broke off (${messageOf(thrown)}), and nothing was kept.`,
      "Try again.",
    );
  }
  return model;
}

export function download(base: string, source: Source, options: Transfer & { size: number }): Promise<StoredModel> {
  const model = { id: source.id, size: options.size };
  return transfer(base, model, options.signal, async () => {
    if ((await stored(model.id))?.size === model.size) return;
    await checkRoom(model);
    const over = new AbortController();
    try {
      const { body } = await askHub(source, "GET", AbortSignal.any([over.signal, options.signal ?? over.signal]));
      await keep(model, body ?? new Blob().stream(), options);
    } finally {
      over.abort();
    }
  });
}

export function add(base: string, id: string, file: Blob, options: Transfer): Promise<StoredModel> {
  const model = { id, size: file.size };
  return transfer(base, model, options.signal, async () => {
    await checkFormat(id, file);
    await checkRoom(model);
    await keep(model, file.stream(), options);
  });
}

export async function remove(id: string): Promise<void> {
  await turns.free(id);
  await alone(id, undefined, () => discard(id));
}

function requestFrom(body: string): ChatCompletionParams {
  const request = JSON.parse(body);
  for (const message of request.messages) {
    if (!Array.isArray(message.content)) continue;
    message.content = message.content
      .map((part: { text?: string }) => part.text ?? "[A picture, which this model cannot see.]")
      .join("\n\n");
  }
  // Small models call tools best with little chance in it, but loop if they think that way.
  return { ...request, temperature: request.chat_template_kwargs?.enable_thinking ? 0.6 : 0.2 };
}

export interface Asker {
  base: string;
  /** model.file. */
  file: Blob | undefined;
  signal: AbortSignal;
  /** Ends with the agent. */
  closed: AbortSignal;
  write(text: string): Promise<unknown>;
}

/** Answers a Chat Completions request as a server would. */
export async function generate(
  { id, contextWindow, chatTemplate, body }: HostMethods["generate"]["params"],
  { base, file, signal, closed, write }: Asker,
): Promise<HostMethods["generate"]["result"]> {
  let written: Promise<unknown> = Promise.resolve();
  const send = (text: string): void => {
    written = written.then(() => write(text)).catch(() => {});
  };
  const event = (data: unknown): void => send(`data: ${JSON.stringify(data)}\n\n`);
  // Reading a long prompt without a GPU takes longer than the runtime waits for a silent server.
  const alive = setInterval(() => send(":\n\n"), KEEP_ALIVE_MS);
  try {
    const weights = file ?? (await stored(id));
    if (!weights) {
      throw failure(
        "not_downloaded",
        `${id} is not on this device.`,
        "Download it in the model settings, or with models.local.download.",
      );
    }
    turns.join(closed);
    const version = file ?? (weights as File).lastModified;
    await turns.take(base, { id, weights, contextWindow, chatTemplate }, version, signal, (engine) =>
      engine.complete(requestFrom(body), signal, event),
    );
    return {};
  } catch (thrown) {
    if (Object(thrown).name !== "TabkeelError") throw thrown;
    const { code, message, hint } = problemOf(thrown);
    if (code !== "overflow") return { code, message, hint };
    // The runtime reads the window's size from llama.cpp's words.
    event({ error: { code: 400, message } });
    return {};
  } finally {
    clearInterval(alive);
    await written;
  }
}
