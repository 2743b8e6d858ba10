// Reads pnpm's lock file, in its versions 5.4, 6 and 9.
import { strings } from "./files";
import { listed, type Manifest, splitName } from "./manifest";
import { isNative, type Lock, type Need, type Release } from "./release";

type References = Record<string, string | { specifier?: string; version?: string }>;

export interface Importer {
  /** Version 5 has these apart from the references. */
  specifiers?: Record<string, string>;
  dependencies?: References;
  devDependencies?: References;
  optionalDependencies?: References;
}

export interface PnpmPackage extends Manifest {
  resolution?: { integrity?: string; tarball?: string };
}

export interface PnpmLock extends Importer {
  lockfileVersion?: string;
  importers?: Record<string, Importer>;
  packages?: Record<string, PnpmPackage>;
  /** Version 9 has the dependencies here, for each set of peers. */
  snapshots?: Record<string, PnpmPackage>;
}

export function importersOf(lock: PnpmLock): Record<string, Importer> {
  return lock.importers ?? { ".": lock };
}

/** Each dependency's name, what it was resolved to, and the range that asked for it. */
export function referencesOf(importer: Importer = {}): [name: string, reference: string, range?: string][] {
  return Object.entries(listed(Object(importer) as Importer)).map(([name, given]) =>
    typeof given === "string"
      ? [name, given, importer.specifiers?.[name]]
      : [name, `${given?.version}`, given?.specifier],
  );
}

/** Each package, with its dependencies. */
export function nodesOf(lock: PnpmLock): Record<string, PnpmPackage> {
  return lock.snapshots ?? lock.packages ?? {};
}

export function dependenciesOf(node: PnpmPackage | undefined): [name: string, reference: string][] {
  return strings({ ...node?.dependencies, ...node?.optionalDependencies });
}

/** The key of the package that a reference means. An alias's reference is the key itself. */
export function keyOf(lock: PnpmLock, name: string, reference: string): string | undefined {
  const spellings = [`${name}@${reference}`, `/${name}@${reference}`, `/${name}/${reference}`, reference];
  return spellings.find((key) => Object.hasOwn(nodesOf(lock), key));
}

/** A key as name@version, with whatever tells its peers after that. */
export function spelled(key: string): string {
  return key.replace(/^\/((?:@[^/]+\/)?[^/@]+)[/@]/, "$1@");
}

/** The name and the version of the package with this key. */
export function identityOf(lock: PnpmLock, key: string): [name: string, version: string] {
  const [name, version] = splitName(spelled(key));
  return [nodesOf(lock)[key]?.name ?? name, version.replace(/[_(].*/, "")];
}

export function pnpmLock(lock: PnpmLock): Lock {
  const find = (alias: string, reference: string): Release | undefined => {
    const key = keyOf(lock, alias, reference);
    if (!key) return undefined;
    const node = nodesOf(lock)[key];
    const facts = lock.packages?.[key] ?? lock.packages?.[key.replace(/\(.*/, "")] ?? {};
    const references = new Map(dependenciesOf(node));
    const needs = [...references].map(([name, reference]): Need => {
      const other = keyOf(lock, name, reference);
      const peerRange = facts.peerDependencies?.[name];
      const range = peerRange ?? (other ? `npm:${identityOf(lock, other).join("@")}` : reference);
      return {
        name,
        range,
        peer: peerRange !== undefined,
        optional: !peerRange && name in Object(node.optionalDependencies),
      };
    });
    const [name, version] = identityOf(lock, key);
    const pinned = (need: Need): Release | undefined => find(need.name, `${references.get(need.name)}`);
    const { integrity, tarball } = facts.resolution ?? {};
    return { name, version, needs, integrity, tarball, native: isNative(facts), pinned };
  };
  return (folder, need) => {
    const [, reference, range] =
      referencesOf(importersOf(lock)[folder || "."]).find(([name]) => name === need.name) ?? [];
    const release = reference === undefined ? undefined : find(need.name, reference);
    return release && { release, sameRange: range === need.range };
  };
}
