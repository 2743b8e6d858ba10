// Turns a package's tarball into a pack, the one file that vfs/packages/pack.go reads.
import { createTarDecoder } from "modern-tar";
import { failure, messageOf } from "../../platform/failure";

const maxBytes: number = 256 << 20;
const maxEntries: number = 50_000;
const maxNameLength: number = 1024;

/**
 * An entry's name in its package, which is without the archive's top folder. It is "" for that
 * folder, and nothing for a name that could lead out of it.
 */
export function nameInPackage(entry: string): string | undefined {
  const parts = entry.split(/[/\\]/);
  if (/^([/\\]|\w:)|\p{Cc}/u.test(entry) || parts.includes("..") || entry.length > maxNameLength) return undefined;
  return parts
    .filter((part) => part !== "" && part !== ".")
    .slice(1)
    .join("/");
}

export async function packOf(label: string, tarball: Blob, signal: AbortSignal): Promise<Blob> {
  const refusal = (code: string, why: string): Error =>
    failure(
      code,
      `${label} is refused: its tarball ${why}.`,
      "Nothing was installed. Use another package, or tell the user.",
    );
  const tooLarge = refusal("too_large", `unpacks to over ${maxBytes >> 20} MiB`);
  // The headers and whatever follows the archive's end are counted too.
  let unpacked = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk: Uint8Array, next: TransformStreamDefaultController<Uint8Array>): void {
      unpacked += chunk.length;
      if (unpacked > maxBytes) throw tooLarge;
      next.enqueue(chunk);
    },
  });
  const entries = tarball
    .stream()
    .pipeThrough(new DecompressionStream("gzip"), { signal })
    .pipeThrough(counter)
    .pipeThrough(createTarDecoder({ strict: true }));
  const contents: Uint8Array[] = [];
  let [index, count, declared] = ["", 0, 0];
  try {
    for await (const { header, body } of entries) {
      const name = nameInPackage(header.name);
      const quoted = JSON.stringify(header.name.slice(0, 200));
      declared += header.size;
      if (declared > maxBytes) throw tooLarge;
      if (++count > maxEntries) throw refusal("too_large", `has over ${maxEntries} files`);
      if (name === undefined) throw refusal("failed", `has a name that is unsafe or escapes its folder, ${quoted}`);
      if (header.type !== "file" && header.type !== "directory")
        throw refusal("failed", `has a link or a device, ${quoted}`);
      const kept = header.type === "file" && name !== "";
      for await (const chunk of body) if (kept) contents.push(chunk);
      if (kept) index += `${header.size} ${name}\n`;
    }
  } catch (thrown) {
    signal.throwIfAborted();
    throw Object(thrown).name === "TabkeelError" ? thrown : refusal("failed", `is damaged (${messageOf(thrown)})`);
  }
  const lines = new TextEncoder().encode(index);
  const length = new DataView(new ArrayBuffer(4));
  length.setUint32(0, lines.length, true);
  return new Blob([...contents, lines, length] as BlobPart[]);
}
