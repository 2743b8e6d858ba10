import { BlobReader, BlobWriter, configure, type Entry, ZipReader, ZipWriter } from "@zip.js/zip.js";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { failure } from "../../ui/kit/problem";
import { MANIFEST, type Pending, pendingFiles, readPending } from "./pending";
import type { Content, Progress, Start } from "./transfer";

configure({ useWebWorkers: false });

/** Ends the name of the folder in an export that holds what is not on disk yet. */
const PENDING = ".pending";

const MIB: number = 1 << 20;
const MOST_FILES = 50_000;
const MOST_BYTES: number = 1024 * MIB;
/** Source code shrinks about tenfold. A small zip may do better, up to ANY_RATIO_BYTES. */
const MOST_RATIO = 100;
const ANY_RATIO_BYTES: number = 32 * MIB;

function isFolder({ directory, filename }: Entry): boolean {
  return directory || filename.endsWith("\\");
}

function partsOf({ filename }: Entry): string[] {
  const parts = filename.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  if (!/^([/\\]|[a-z]:)/i.test(filename) && !parts.includes("..")) return parts;
  throw failure(
    t("The zip holds a path that leads outside it: {path}", { path: visible(filename) }),
    t("Zip the project's folder again, with relative paths."),
  );
}

function mostBytes(zip: Blob): number {
  return Math.min(MOST_BYTES, Math.max(ANY_RATIO_BYTES, zip.size * MOST_RATIO));
}

function refuseUnfit(zip: Blob, entries: Entry[]): void {
  const bytes = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  const limit = mostBytes(zip);
  const hint = t("Leave out build output and dependencies, or unpack it and open the folder.");
  if (entries.length === 0) throw new Error(t("The zip holds no files."));
  if (entries.filter((entry) => !isFolder(entry)).length > MOST_FILES || entries.length > 2 * MOST_FILES)
    throw failure(t("The zip holds more than {n} files.", { n: MOST_FILES }), hint);
  if (entries.some(({ encrypted }) => encrypted)) throw new Error(t("The zip needs a password. Unpack it first."));
  // A zip does not say which code page such a name is in.
  if (entries.some(({ filenameUTF8, rawFilename }) => !filenameUTF8 && rawFilename.some((byte) => byte > 0x7f)))
    throw failure(
      t("Some names in the zip are not UTF-8, and it does not say which encoding they are in."),
      t("Unpack it and bring in the folder, or zip it again with UTF-8 names."),
    );
  if (bytes <= limit) return;
  const sizes = { size: Math.ceil(bytes / MIB), limit: Math.floor(limit / MIB) };
  throw failure(t("The zip unpacks to {size} MiB, and the limit for a zip of its size is {limit} MiB.", sizes), hint);
}

/** Unpacks all of it before anything is stored, so that a damaged zip leaves no half workspace. */
export async function unpack(zip: Blob, progress: Progress): Promise<Start> {
  // The names are checked here, where backslashes count as separators too.
  const reader = new ZipReader(new BlobReader(zip), { checkCrc32: true, filenameValidation: "tolerant" });
  const damaged = ({ message }: Error): never => {
    throw failure(t("It is not a zip, or it is damaged."), message);
  };
  const entries = (await reader.getEntries().catch(damaged)).filter(
    ({ filename }) => !/(^|\/)(__MACOSX\/|\.DS_Store$)/.test(filename),
  );
  refuseUnfit(zip, entries);
  const all = entries.map((entry) => ({ entry, parts: partsOf(entry) })).filter(({ parts }) => parts.length > 0);
  const beside = all.find(({ parts: [top, name] }) => top.endsWith(PENDING) && name === MANIFEST)?.parts[0];
  const own = all.filter(({ parts }) => parts[0] !== beside);
  const wrapped = own.every(
    ({ entry, parts }) => (parts.length > 1 || isFolder(entry)) && parts[0] === own[0].parts[0],
  );
  const filled = new Set(all.map(({ parts }) => parts.slice(0, -1).join("/")));
  const [files, pending]: [Content, Map<string, Blob>] = [[], new Map()];
  for (const [at, { entry, parts }] of all.entries()) {
    const path = parts.slice(wrapped || parts[0] === beside ? 1 : 0).join("/");
    if (!entry.directory && !isFolder(entry)) {
      const data = await entry.getData(new BlobWriter()).catch(damaged);
      if (parts[0] === beside) pending.set(path, data);
      else files.push([path, data]);
    } else if (path && parts[0] !== beside && !filled.has(parts.join("/"))) files.push([`${path}/`, ""]);
    progress(at / all.length);
  }
  return { files, pending: await readPending(pending) };
}

async function write(entries: Content, level?: number): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter("application/zip"), { level });
  for (const [path, data] of entries) {
    if (path.endsWith("/")) await writer.add(path, undefined, { directory: true });
    else await writer.add(path, new BlobReader(new Blob([data])));
  }
  return writer.close();
}

/** Puts the files in one top folder, which an import takes off again, and what is pending in a folder beside it. */
export async function pack(folder: string, files: Content, pending: Pending): Promise<Blob> {
  const under = (top: string, content: Content): Content => content.map(([path, data]) => [`${top}/${path}`, data]);
  const entries = [
    ...under(folder, files.length > 0 ? files : [["", ""]]),
    ...under(folder + PENDING, pendingFiles(pending)),
  ];
  const zip = await write(entries);
  // An import refuses a zip that swells too much, and must take this one.
  return new Blob(entries.map(([, data]) => data)).size > mostBytes(zip) ? write(entries, 0) : zip;
}
