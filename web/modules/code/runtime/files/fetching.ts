// The calls of node:fs that need more of the mirror than a walk to their path brings.
import { pathToFilename } from "@jsonjoy.com/fs-core";
import type { Dirent } from "@jsonjoy.com/fs-node";
import type { ChangingTree } from "./changes";
import { spelled } from "./paths";

// biome-ignore lint/suspicious/noExplicitAny: the wrappers pass on whatever a program gives.
export type Method = (...values: any[]) => any;
export type Methods = Record<string, Method>;

export function fetching(tree: ChangingTree, plain: Methods): Methods {
  const stat =
    (name: string, follow: boolean): Method =>
    (path, options) => {
      const found = tree.walk(pathToFilename(path), follow, true, true);
      if (found.ok && found.value) tree.describe(found.value.getNode());
      else if (options?.throwIfNoEntry === false) return undefined;
      return plain[name](path, options);
    };
  const list = (path: string, syscall: string, recursive?: boolean): void => {
    const link = tree.getResolvedLinkOrThrow(path, syscall);
    if (recursive) tree.subtree(link);
    else tree.entries(link);
  };
  const readdirSync: Method = (given, options) => {
    const path = pathToFilename(given);
    const { recursive, withFileTypes, encoding } =
      typeof options === "string" ? { encoding: options } : Object(options);
    list(path, "scandir", recursive);
    const [found, folders]: [unknown[], string[]] = [[], [""]];
    for (const folder of folders) {
      const parentPath = folder
        ? `${path.replace(/^\.\/?$|\/$/, "") || (path.startsWith("/") ? "" : ".")}/${folder}`.replace(/^\.\//, "")
        : path;
      for (const entry of plain.readdirSync(parentPath, { withFileTypes: true }) as Dirent[]) {
        const name = folder ? `${folder}/${entry.name}` : String(entry.name);
        if (recursive && entry.isDirectory()) folders.push(name);
        Object.assign(entry, { parentPath, path: parentPath });
        found.push(withFileTypes ? entry : encoding === "buffer" ? Buffer.from(name) : name);
      }
    }
    return found;
  };
  return {
    statSync: stat("statSync", true),
    lstatSync: stat("lstatSync", false),
    readdirSync,
    opendirSync(path, options) {
      list(pathToFilename(path), "opendir", options?.recursive);
      return plain.opendirSync(path, options);
    },
    existsSync(path) {
      try {
        return tree.getResolvedLinkResult(pathToFilename(spelled(path))).ok;
      } catch {
        return false;
      }
    },
    cpSync(from, to, options) {
      if (!options?.filter) prepareCopy(tree, from, to);
      return plain.cpSync(from, to, options);
    },
  };
}

/** Misses all that a copy would, at once. */
export function prepareCopy(tree: ChangingTree, from: string, to: string): void {
  const links = [from, to].flatMap((path) => {
    const found = tree.getResolvedLinkResult(pathToFilename(path));
    return found.ok ? tree.subtree(found.value).map((link) => ({ link, copied: path === from })) : [];
  });
  for (const { link, copied } of links) {
    try {
      if (copied) tree.load(link.getNode());
      else tree.describe(link.getNode());
    } catch {
      // A miss is counted, and the copy itself meets a refusal.
    }
  }
}
