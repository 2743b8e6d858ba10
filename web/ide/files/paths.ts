// Workspace paths, with "" for the root.

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export function join(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** Whether `path` is `folder` or lies under it. */
export function within(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** The folders that hold `path`, from the nearest to the root. */
export function foldersAbove(path: string): string[] {
  return path ? [folderOf(path), ...foldersAbove(folderOf(path))] : [];
}
