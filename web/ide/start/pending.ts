// The work that is not on disk yet, as files in a zip: staged changes and unsaved text.

import type { CarriedChange } from "../../sdk/workspaces";
import { t } from "../../ui/i18n/language";
import { failure } from "../../ui/kit/problem";
import type { Draft } from "../editor/drafts";

export interface Pending {
  changes: CarriedChange[];
  drafts: Omit<Draft, "id" | "time">[];
}

/** Says what the other files of its folder are. Its name tells an import that the zip is an export. */
export const MANIFEST = "tabkeel-pending.json";

interface Manifest {
  format: 1;
  /** A side is "folder", or the name of a file beside the manifest. */
  changes: { path: string; from?: string; base?: string; staged?: string }[];
  drafts: (Pick<Draft, "path" | "base" | "charset"> & { text: string; bytes?: string })[];
}

/** Each version is a plain file, so that it is of use without Tabkeel too. */
export function pendingFiles({ changes, drafts }: Pending): [string, Blob][] {
  if (changes.length + drafts.length === 0) return [];
  const files: [string, Blob][] = [];
  const kept = (name: string, blob: Blob): string => {
    files.push([name, blob]);
    return name;
  };
  const side = (name: string, what?: Blob | "folder"): string | undefined =>
    what instanceof Blob ? kept(name, what) : what;
  const manifest: Manifest = {
    format: 1,
    changes: changes.map(({ path, from, base, staged }) => ({
      path,
      from,
      base: side(`base/${path}`, base),
      staged: side(`staged/${path}`, staged),
    })),
    // Two windows can each have a draft of one file.
    drafts: drafts.map(({ path, base, charset, text, bytes }, at) => ({
      path,
      base,
      charset,
      text: kept(`unsaved/${at + 1}/${path}`, new Blob([text])),
      bytes: side(`last-saved/${at + 1}/${path}`, bytes),
    })),
  };
  return [[MANIFEST, new Blob([JSON.stringify(manifest, null, 2)])], ...files];
}

async function parse(files: Map<string, Blob>): Promise<Pending> {
  const file = (name: string): Blob => {
    const found = files.get(name);
    if (!found) throw new Error(t("{name} is missing.", { name }));
    return found;
  };
  const side = (name?: string): CarriedChange["base"] => (name === undefined || name === "folder" ? name : file(name));
  const { format, changes, drafts }: Manifest = JSON.parse(await file(MANIFEST).text());
  if (format !== 1) throw new Error(t("A newer Tabkeel made it."));
  const draft = async ({ path, base, charset, text, bytes }: Manifest["drafts"][0]): Promise<Pending["drafts"][0]> => {
    const texts = [path, base.text, base.version, base.encoding, base.lineEnd, charset ?? ""];
    if (texts.some((text) => typeof text !== "string")) throw new Error(MANIFEST);
    return { path, base, charset, text: await file(text).text(), bytes: bytes ? file(bytes) : undefined };
  };
  return {
    changes: changes.map(({ path, from, base, staged }) => ({ path, from, base: side(base), staged: side(staged) })),
    drafts: await Promise.all(drafts.map(draft)),
  };
}

export async function readPending(files: Map<string, Blob>): Promise<Pending> {
  if (files.size === 0) return { changes: [], drafts: [] };
  return parse(files).catch(({ message }: Error) => {
    throw failure(t("The zip's staged changes and unsaved text cannot be read."), message);
  });
}
