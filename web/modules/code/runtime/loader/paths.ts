// The loader's paths are absolute and POSIX, whatever a program does to its own `path` module.

export function join(folder: string, path: string): string {
  const names = path.startsWith("/") ? [] : folder.split("/").filter(Boolean);
  for (const name of path.split("/")) {
    if (name === "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  return `/${names.join("/")}`;
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}

/** The folder and those above it, the nearest first. */
export function upwardsFrom(folder: string): string[] {
  const folders = [folder];
  for (let above = folder; above !== "/"; folders.push(above)) above = folderOf(above);
  return folders;
}

export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot) : "";
}

/** The path of an id, and its query with the "?". */
export function split(id: string): [string, string] {
  const at = id.indexOf("?");
  return at < 0 ? [id, ""] : [id.slice(0, at), id.slice(at)];
}

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);
export const isInstalled = (path: string): boolean => path.includes("/node_modules/");

export function urlOf(id: string): string {
  const [path, query] = split(id);
  return `file://${encodeURI(path).replaceAll("#", "%23")}${query}`;
}

/** Takes a path as it is. */
export function pathOf(place: string | URL): string {
  return String(place).startsWith("file:") ? decodeURIComponent(new URL(place).pathname) : String(place);
}
