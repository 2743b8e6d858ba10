import { Uint8ArrayReader, ZipReader } from "@zip.js/zip.js";
import { tooLarge } from "./reader";

const maxUnpacked: number = 256 << 20;
const maxParts: number = 20_000;

/**
 * Unpacks a zip once into nothing. The parsers check neither sizes nor checksums, so they would
 * fill the memory with a zip bomb, and give part of a damaged file as the whole.
 * XML has a limit of its own, since it takes many times its size once parsed.
 */
export async function checkArchive(bytes: Uint8Array, maxMarkup: number): Promise<void> {
  const zip = new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false, checkSignature: true });
  let stated = 0;
  let markup = 0;
  let parts = 0;
  for await (const entry of zip.getEntriesGenerator()) {
    stated += entry.uncompressedSize;
    if (stated > maxUnpacked) throw tooLarge(`unpacks to more than ${maxUnpacked >> 20} MiB`);
    if (entry.filename.endsWith(".xml")) markup += entry.uncompressedSize;
    if (markup > maxMarkup) throw tooLarge(`unpacks to more than ${maxMarkup >> 20} MiB of XML`);
    if (++parts > maxParts) throw tooLarge(`has more than ${maxParts} parts`);
    // This fails as soon as a part outgrows its stated size.
    if (!entry.directory) await entry.getData(new WritableStream());
  }
}
