import type { Change } from "../../sdk/types.gen";
import { folderOf, join, nameOf } from "./paths";

export interface Entry {
  name: string;
  folder: boolean;
  ignored?: boolean;
  /** Its deletion is staged, so it is only on disk. */
  gone?: boolean;
}

/** A line of the tree. `position` counts from 1 among `siblings`. */
export interface Row extends Entry {
  path: string;
  depth: number;
  position: number;
  siblings: number;
  expanded: boolean;
}

const names: Intl.Collator = new Intl.Collator("en", { numeric: true });

/** Folders first, and "file2" before "file10". */
export function inOrder(a: Entry, b: Entry): number {
  return Number(b.folder) - Number(a.folder) || names.compare(a.name, b.name);
}

/** What staged deletions hide from each folder's listing. A folder may have gone with its files. */
function deletions(changes: Change[]): Map<string, Map<string, Entry>> {
  const byFolder = new Map<string, Map<string, Entry>>();
  for (const change of changes.filter(({ kind }) => kind === "delete")) {
    for (let path = change.path; path; path = folderOf(path)) {
      const entries = byFolder.get(folderOf(path)) ?? new Map<string, Entry>();
      const name = nameOf(path);
      entries.set(name, { name, folder: path !== change.path || change.folder === true, gone: true });
      byFolder.set(folderOf(path), entries);
    }
  }
  return byFolder;
}

/** Flattens what is expanded into the lines to draw. */
export function rowsOf(listings: Map<string, Entry[]>, expanded: Set<string>, changes: Change[]): Row[] {
  const deleted = deletions(changes);
  const rows: Row[] = [];
  const add = (parent: string, depth: number, parentIgnored?: boolean): void => {
    let entries = listings.get(parent);
    if (!entries) return;
    const gone = deleted.get(parent);
    if (gone) {
      for (const { name } of entries) gone.delete(name);
      entries = [...entries, ...gone.values()].sort(inOrder);
    }
    const siblings = entries.length;
    entries.forEach(({ name, folder, gone, ignored = parentIgnored }, index) => {
      const path = join(parent, name);
      const open = folder && expanded.has(path);
      rows.push({ name, folder, gone, ignored, path, depth, position: index + 1, siblings, expanded: open });
      if (open) add(path, depth + 1, ignored);
    });
  };
  add("", 0);
  return rows;
}
