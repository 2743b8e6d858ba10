// Reads the work in a zip that was not on disk yet: staged changes and unsaved text.

import { MANIFEST, type Manifest, type Pending } from "../../platform/zip";
import type { CarriedChange } from "../../sdk/workspaces";
import { t } from "../../ui/i18n/language";
import { failure } from "../../ui/kit/problem";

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
