// Reads package-lock.json. The layout of an earlier install has the same form.
import { listed, type Manifest, splitName } from "./manifest";
import { isNative, type Lock, needsOf, type Release } from "./release";

export interface NpmEntry extends Manifest {
  resolved?: string;
  integrity?: string;
  link?: boolean;
  hasInstallScript?: boolean;
}

/** An entry of the file's first version. */
interface Nested extends Omit<NpmEntry, "dependencies"> {
  requires?: Record<string, string>;
  dependencies?: Record<string, Nested>;
  optional?: boolean;
}

export interface NpmLock {
  packages?: Record<string, NpmEntry>;
  dependencies?: Record<string, Nested>;
}

export function npmLock({ packages, dependencies }: NpmLock): Lock {
  const entries = new Map(packages ? Object.entries(packages) : flattened("", dependencies));
  const spare = new Set(
    Object.keys(packages ? {} : Object(dependencies)).filter((name) => dependencies?.[name].optional),
  );
  const find = (from: string, name: string): Release | undefined => {
    const folders = from.split("/").filter(Boolean);
    for (let depth = folders.length; depth >= 0; depth--) {
      const at = [...folders.slice(0, depth), "node_modules", name].join("/");
      const entry = entries.get(at);
      if (!entry) continue;
      if (entry.link) return undefined;
      return {
        name: entry.name ?? name,
        version: `${entry.version}`,
        // In the first version, it is the needed package that says so.
        needs: needsOf(entry).map((need) => (spare.has(need.name) ? { ...need, optional: true } : need)),
        integrity: entry.integrity,
        tarball: entry.resolved,
        native: packages && isNative(entry),
        scripted: entry.hasInstallScript,
        pinned: (need) => find(at, need.name),
      };
    }
    return undefined;
  };
  return (folder, { name, range }) => {
    const owner = entries.get(folder);
    const locked = packages ? owner && { ...owner.peerDependencies, ...listed(owner) }[name] : "";
    const release = locked === undefined ? undefined : find(folder, name);
    return release && { release, sameRange: locked === range };
  };
}

function flattened(above: string, nested: Record<string, Nested> = {}): [string, NpmEntry][] {
  return Object.entries(nested).flatMap(([name, { requires, dependencies, ...entry }]) => {
    const at = `${above}node_modules/${name}`;
    const [real, version] = entry.version?.startsWith("npm:")
      ? splitName(entry.version.slice(4))
      : [name, entry.version];
    const flat: NpmEntry = { ...entry, name: real, version, dependencies: requires };
    return [[at, flat], ...flattened(`${at}/`, dependencies)];
  });
}
