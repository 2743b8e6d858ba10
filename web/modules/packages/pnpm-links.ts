// Works out the links that pnpm has made, from the copy of the lock file that it keeps beside the packages.
import { toBase32 } from "@exodus/bytes/base32.js";
import { md5 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import path from "path-browserify";
import { type Files, readData, strings } from "./files";
import { isName } from "./manifest";
import {
  dependenciesOf,
  identityOf,
  importersOf,
  keyOf,
  nodesOf,
  type PnpmLock,
  referencesOf,
  spelled,
} from "./pnpm-lock";
import { inWorkspace, type Links, readMembers } from "./workspaces";

/** What .modules.yaml has. */
interface Installation {
  packageManager?: string;
  hoistPattern?: string[];
  virtualStoreDir?: string;
  /** For each package or member, the names that it is hoisted under, as "public" or "private". */
  hoistedDependencies?: Record<string, Record<string, string>>;
}

/** Gives nothing for a project that pnpm has not installed. */
export async function pnpmLinks(files: Files, project: string): Promise<Links | undefined> {
  const modules = path.join(project, "node_modules");
  const installation = await readData<Installation>(files, `${modules}/.modules.yaml`);
  // On Windows the store is named by its whole path.
  const store = inWorkspace(modules, installation?.virtualStoreDir ?? ".pnpm") ?? `${modules}/.pnpm`;
  const lock =
    (await readData<PnpmLock>(files, `${store}/lock.yaml`)) ??
    (installation && (await readData<PnpmLock>(files, path.join(project, "pnpm-lock.yaml"))));
  if (!lock) return undefined;

  const folderOf = folderFinder(await files.folders(store));
  const homeOf = (key: string | undefined): string | undefined => {
    const folder = key && folderOf(key);
    return folder && `${store}/${folder}/node_modules`;
  };
  const placeOf = (key: string | undefined): string | undefined => {
    const home = homeOf(key);
    return key && home && `${home}/${identityOf(lock, key)[0]}`;
  };
  const targetOf = (from: string, name: string, reference: string): string | undefined =>
    reference.startsWith("link:") ? inWorkspace(from, reference.slice(5)) : placeOf(keyOf(lock, name, reference));
  const links: Links = {};
  const link = (folder: string, name: string, target: string | undefined): void => {
    if (target && isName(name) && target !== `${folder}/${name}`) links[`${folder}/${name}`] ??= target;
  };

  for (const [way, importer] of Object.entries(importersOf(lock))) {
    const folder = inWorkspace(project, way);
    for (const [name, reference] of referencesOf(importer)) {
      if (folder) link(path.join(folder, "node_modules"), name, targetOf(folder, name, reference));
    }
  }
  for (const [key, node] of Object.entries(nodesOf(lock))) {
    const home = homeOf(key);
    for (const [name, reference] of dependenciesOf(node)) {
      if (home) link(home, name, targetOf(project, name, reference));
    }
  }
  for (const [key, names] of Object.entries(installation?.hoistedDependencies ?? {})) {
    const target = Object.hasOwn(importersOf(lock), key) ? inWorkspace(project, key) : placeOf(key);
    for (const [name, kind] of strings(names))
      link(kind === "public" ? modules : `${store}/node_modules`, name, target);
  }
  // From version 10, pnpm hoists the members without always saying so.
  if (/^pnpm@\d\d/.test(`${installation?.packageManager}`) && `${installation?.hoistPattern}` === "*") {
    for (const [folder, { name = "" }] of await readMembers(files, project)) {
      if (folder !== project) link(`${store}/node_modules`, name, folder);
    }
  }
  return links;
}

/**
 * Finds a package's folder among those of the store. It has none if it is for another platform.
 * A name that is long or has capitals ends in its hash, and where it is cut depends on settings and on pnpm's version.
 */
function folderFinder(folders: string[]): (key: string) => string | undefined {
  const plain = new Set(folders);
  const byHash = new Map(folders.map((folder) => [folder.slice(folder.lastIndexOf("_") + 1), folder]));
  const find = (spelling: string): string | undefined => {
    const name = spelling
      .replace(/[\\/:*?"<>|#]/g, "+")
      .replace(/\)$/, "")
      .replace(/\)\(|[()]/g, "_");
    if (plain.has(name)) return name;
    const bytes = utf8ToBytes(name);
    return (
      byHash.get(bytesToHex(sha256(bytes)).slice(0, 32)) ??
      byHash.get(toBase32(md5(bytes), { padding: false }).toLowerCase())
    );
  };
  // Before version 9, the last slash of a repository's key became an @.
  return (key) => find(spelled(key)) ?? find(key.replace(/\/(?=[^/]*$)/, "@"));
}
