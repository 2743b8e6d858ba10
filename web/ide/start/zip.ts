import { BlobReader, BlobWriter, configure, type FileEntry, ZipReader, ZipWriter } from "@zip.js/zip.js";
import { language, t } from "../../panel/language";
import { failure } from "../../panel/state/problem";
import { visible } from "../../panel/words";

configure({ useWebWorkers: false });

const MIB: number = 1 << 20;
const MOST_FILES = 50_000;
const MOST_BYTES: number = 1024 * MIB;
/** Source code shrinks about tenfold. A small zip may do better, up to ANY_RATIO_BYTES. */
const MOST_RATIO = 100;
const ANY_RATIO_BYTES: number = 32 * MIB;

/** A zip does not say which code page its names are in. Windows writes that of the user's language. */
const CODE_PAGES: [RegExp, string][] = [
  [/^zh-(TW|HK|Hant)/i, "big5"],
  [/^zh/, "gb18030"],
  [/^ja/, "shift_jis"],
  [/^ko/, "euc-kr"],
  [/^ru/, "ibm866"],
];

function decodeText(bytes: Uint8Array, encoding: string): string | undefined {
  const page = CODE_PAGES.find(([tag]) => tag.test(navigator.language) || tag.test(language.value))?.[1];
  return encoding === "cp437" && page ? new TextDecoder(page).decode(bytes) : undefined;
}

function partsOf({ filename }: FileEntry): string[] {
  const parts = filename.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  if (!/^([/\\]|[a-z]:)/i.test(filename) && !parts.includes("..")) return parts;
  throw failure(
    t("The zip holds a path that leads outside it: {path}", { path: visible(filename) }),
    t("Zip the project's folder again, with relative paths."),
  );
}

function refuseUnfit(zip: Blob, entries: FileEntry[]): void {
  const bytes = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  const limit = Math.min(MOST_BYTES, Math.max(ANY_RATIO_BYTES, zip.size * MOST_RATIO));
  const hint = t("Leave out build output and dependencies, or unpack it and open the folder.");
  if (entries.length === 0) throw new Error(t("The zip holds no files."));
  if (entries.length > MOST_FILES) throw failure(t("The zip holds more than {n} files.", { n: MOST_FILES }), hint);
  if (entries.some(({ encrypted }) => encrypted)) throw new Error(t("The zip needs a password. Unpack it first."));
  if (bytes <= limit) return;
  const sizes = { size: Math.ceil(bytes / MIB), limit: Math.floor(limit / MIB) };
  throw failure(t("The zip unpacks to {size} MiB, and the limit for a zip of its size is {limit} MiB.", sizes), hint);
}

/** Unpacks all of it before anything is stored, so that a damaged zip leaves no half workspace. */
export async function unpack(zip: Blob, progress: (share: number) => void): Promise<[string, Blob][]> {
  // The names are checked here, where backslashes count as separators too.
  const reader = new ZipReader(new BlobReader(zip), { checkCrc32: true, decodeText, filenameValidation: "tolerant" });
  const damaged = ({ message }: Error): never => {
    throw failure(t("It is not a zip, or it is damaged."), message);
  };
  const entries = (await reader.getEntries().catch(damaged)).filter(
    (entry): entry is FileEntry => !entry.directory && !/(^|\/)(__MACOSX\/|\.DS_Store$)|\\$/.test(entry.filename),
  );
  refuseUnfit(zip, entries);
  const paths = entries.map(partsOf);
  const wrapped = paths.every((parts) => parts.length > 1 && parts[0] === paths[0][0]);
  const files: [string, Blob][] = [];
  for (const [at, entry] of entries.entries()) {
    files.push([paths[at].slice(wrapped ? 1 : 0).join("/"), await entry.getData(new BlobWriter()).catch(damaged)]);
    progress(at / entries.length);
  }
  return files;
}

/** Puts the files in one top folder, which an import takes off again. */
export async function pack(folder: string, files: AsyncIterable<[string, Blob]> | [string, Blob][]): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter("application/zip"));
  for await (const [path, blob] of files) await writer.add(`${folder}/${path}`, new BlobReader(blob));
  return writer.close();
}
