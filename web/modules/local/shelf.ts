// The models that this origin keeps, in its private file system. A file there is empty until its last byte is written.
import { failure, messageOf } from "../../platform/failure";
import type { StoredModel, Transfer } from "../../sdk/local";
import { checkFormat, checkSize, megabytes } from "./weights";

const FOLDER = "tabkeel-models";

async function shelf(): Promise<FileSystemDirectoryHandle> {
  try {
    return await (await navigator.storage.getDirectory()).getDirectoryHandle(FOLDER, { create: true });
  } catch (thrown) {
    throw failure(
      "unavailable",
      `This browser gives the page no storage for a model (${messageOf(thrown)}).`,
      "Use an https or localhost page outside a private window.",
    );
  }
}

function unlessMissing(thrown: unknown): undefined {
  if ((thrown as Error).name !== "NotFoundError") throw thrown;
}

export async function stored(id: string): Promise<File | undefined> {
  const handle = await (await shelf()).getFileHandle(encodeURIComponent(id)).catch(unlessMissing);
  const file = await handle?.getFile().catch(unlessMissing);
  return file?.size ? file : undefined;
}

export async function list(): Promise<StoredModel[]> {
  const models: StoredModel[] = [];
  for await (const name of (await shelf()).keys()) {
    const id = decodeURIComponent(name);
    // The browser's own file for a write under way has another ending.
    const file = /\.gguf$/i.test(id) && (await stored(id));
    if (file) models.push({ id, size: file.size });
  }
  return models.sort((a, b) => a.id.localeCompare(b.id));
}

export async function discard(id: string): Promise<void> {
  await (await shelf()).removeEntry(encodeURIComponent(id)).catch(unlessMissing);
}

/** Runs `work` while no other call or tab writes that model. */
export function alone<Result>(
  id: string,
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  return navigator.locks.request(`${FOLDER}/${id}`, { signal }, work);
}

function noRoom(id: string, size: number): Error {
  return failure(
    "storage_full",
    `The browser has no room for ${id}, which needs ${megabytes(size)}.`,
    "Free some disk space or remove another model. A private window has little room.",
  );
}

export async function checkRoom({ id, size }: StoredModel): Promise<void> {
  checkSize(id, size);
  await shelf();
  const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
  if (size > quota - usage) throw noRoom(id, size);
}

/** Passes on a GGUF file of exactly that size, and fails on anything else. */
function checked(
  { id, size }: StoredModel,
  onProgress: Transfer["onProgress"],
): TransformStream<Uint8Array<ArrayBuffer>> {
  const wrongSize = (): Error =>
    failure("download_failed", `${id} did not arrive as the ${megabytes(size)} that were stated.`, "Try again.");
  let start = new Blob();
  let [loaded, told] = [0, 0];
  return new TransformStream({
    async transform(chunk, next): Promise<void> {
      loaded += chunk.length;
      if (loaded > size) throw wrongSize();
      if (start.size < 4) {
        start = new Blob([start, chunk.subarray(0, 4)]);
        if (start.size >= 4 || loaded === size) await checkFormat(id, start);
      }
      next.enqueue(chunk);
      if (loaded < size && loaded - told < size / 500) return;
      told = loaded;
      onProgress?.({ loaded, total: size });
    },
    flush(): void {
      if (loaded < size) throw wrongSize();
    },
  });
}

/** On any failure the shelf is as it was. */
export async function keep(model: StoredModel, bytes: ReadableStream, { onProgress, signal }: Transfer): Promise<void> {
  try {
    const handle = await (await shelf()).getFileHandle(encodeURIComponent(model.id), { create: true });
    await bytes.pipeThrough(checked(model, onProgress), { signal }).pipeTo(await handle.createWritable(), { signal });
  } catch (thrown) {
    // An empty file that stays behind counts as no model.
    if (!(await stored(model.id))) await discard(model.id).catch(() => {});
    throw (thrown as Error).name === "QuotaExceededError" ? noRoom(model.id, model.size) : thrown;
  }
}
