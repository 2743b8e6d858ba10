// The packages of a monorepo, and the links that their manifests ask for.
import path from "path-browserify";
import picomatch from "picomatch";
import { type Files, readData } from "./files";
import { isName, type Manifest, ranges, splitName } from "./manifest";

/** Each link's target, both as paths in the workspace. */
export type Links = Record<string, string>;

/** A project's own packages, by folder. The first is the root. */
export type Members = Map<string, Manifest>;

/** What pnpm-workspace.yaml has. */
export interface PnpmWorkspace {
  packages?: string[];
  overrides?: Record<string, string>;
  catalog?: Record<string, string>;
  catalogs?: Record<string, Record<string, string>>;
}

export function readPnpmWorkspace(files: Files, project: string): Promise<PnpmWorkspace | undefined> {
  return readData<PnpmWorkspace>(files, path.join(project, "pnpm-workspace.yaml"));
}

/** Joins paths, and gives nothing for one outside the workspace. */
export function inWorkspace(folder: string, way: string): string | undefined {
  const joined = path.join(folder, way.replaceAll("\\", "/")).replace(/\/$/, "");
  return /^([/~]|\w:)/.test(way) || /^\.\.(\/|$)/.test(joined) ? undefined : joined;
}

export async function readMembers(files: Files, project: string): Promise<Members> {
  const root = (await readData<Manifest>(files, path.join(project, "package.json"))) ?? {};
  const declared =
    (await readPnpmWorkspace(files, project))?.packages ?? Object(root.workspaces).packages ?? root.workspaces;
  const globs = (Array.isArray(declared) ? declared : [])
    .filter((glob): glob is string => typeof glob === "string")
    .map((glob) => glob.replace(/^(!?)\.\//, "$1").replace(/\/$/, ""))
    .filter((glob) => /[^!]/.test(glob));
  const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const found = await Promise.all(
    globs.filter((glob) => !glob.startsWith("!")).map((glob) => foldersMatching(files, project, glob, ignore)),
  );
  const members: Members = new Map([[project, root]]);
  const folders = [...new Set(found.flat())].sort();
  // A package whose manifest is being edited must not hide the others.
  const read = (folder: string): Promise<Manifest | undefined> =>
    readData<Manifest>(files, path.join(folder, "package.json")).catch(() => undefined);
  for (const [i, manifest] of (await Promise.all(folders.map(read))).entries()) {
    if (manifest) members.set(folders[i], manifest);
  }
  return members;
}

async function foldersMatching(files: Files, project: string, glob: string, ignore: string[]): Promise<string[]> {
  const { base, glob: rest } = picomatch.scan(glob);
  const matches = picomatch(glob, { ignore });
  const walk = async (way: string, depth: number): Promise<string[]> => {
    const folder = inWorkspace(project, way);
    if (folder === undefined) return [];
    const names = depth > 0 ? await files.folders(folder) : [];
    const entered = names.filter((name) => name !== "node_modules" && !name.startsWith("."));
    const below = await Promise.all(entered.map((name) => walk(path.join(way, name), depth - 1)));
    return [...(way && matches(way) ? [folder] : []), ...below.flat()];
  };
  return walk(base, rest.includes("**") ? Number.POSITIVE_INFINITY : rest.split("/").filter(Boolean).length);
}

/** The way to the folder that a range names, if it names one. */
export function folderIn(range: string): string | undefined {
  const way = /^(?:link:|portal:|file:|workspace:(?=\.)|(?=\.{1,2}(?:\/|$)))(.*)$/.exec(range)?.[1];
  return way === undefined || /\.(tgz|tar|tar\.gz)$/.test(way) ? undefined : way;
}

export function memberNamed(members: Members, name: string): string | undefined {
  return [...members].find(([, manifest]) => manifest.name === name)?.[0];
}

/** The member that a workspace: range names, by its own name or by an alias. */
export function memberIn(members: Members, name: string, range: string): string | undefined {
  if (!range.startsWith("workspace:")) return undefined;
  const [aliased, version] = splitName(range.slice("workspace:".length));
  return memberNamed(members, version ? aliased : name);
}

/** The links that the manifests ask for. Only pnpm does not link every member at the root. */
export async function manifestLinks(files: Files, project: string, members: Members): Promise<Links> {
  const links: Links = {};
  if (!(await readPnpmWorkspace(files, project))) {
    for (const [folder, { name }] of members) {
      if (folder !== project && isName(name)) links[path.join(project, "node_modules", name)] = folder;
    }
  }
  // A linked folder may link others, and iteration takes in what is added.
  const owners = new Map(members);
  for (const [owner, manifest] of owners) {
    for (const [name, range] of ranges(manifest)) {
      const way = folderIn(range);
      const target = way === undefined ? memberIn(members, name, range) : inWorkspace(owner, way);
      if (target === undefined || !isName(name)) continue;
      if (links[path.join(project, "node_modules", name)] !== target)
        links[path.join(owner, "node_modules", name)] = target;
      if (owners.has(target)) continue;
      const linked = await readData<Manifest>(files, path.join(target, "package.json")).catch(() => undefined);
      owners.set(target, { dependencies: linked?.dependencies });
    }
  }
  return links;
}
