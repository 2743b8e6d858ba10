// What a model's file must be, whether it comes from a hub or from the user.
import { failure } from "../../platform/failure";

const MAX_BYTES = 2 ** 31;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 1e6).toLocaleString("en")} MB`;
}

export function checkSize(id: string, size: number): void {
  if (size < MAX_BYTES) return;
  throw failure(
    "too_large",
    `${id} is ${megabytes(size)}, and the engine reads files of up to 2 GB.`,
    "Choose a smaller model or quantisation, or run this one in Ollama or llama.cpp.",
  );
}

/** `start` holds at least the file's first four bytes. */
export async function checkFormat(id: string, start: Blob): Promise<void> {
  if ((await start.slice(0, 4).text()) === "GGUF") return;
  throw failure("invalid_model", `${id} is not a GGUF file.`, "Choose a model in llama.cpp's GGUF format.");
}
