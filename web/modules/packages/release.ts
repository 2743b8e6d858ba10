// One version of a package, as a registry or a lock file describes it.
import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import { failure } from "../../platform/failure";
import { strings } from "./files";
import { isName, type Manifest, splitName } from "./manifest";

export interface Need {
  /** The name of its folder. */
  name: string;
  range: string;
  optional?: boolean;
  peer?: boolean;
}

export interface Release {
  name: string;
  version: string;
  needs: Need[];
  /** A lock file may have none. */
  integrity?: string;
  tarball?: string;
  /** It is for certain systems or processors, and a browser is none of them. Not every lock file says. */
  native?: boolean;
  scripted?: boolean;
  /** What the lock file that gave this release has for one of its needs. */
  pinned?(need: Need): Release | undefined;
}

/** What a project's own package, in a folder relative to the project, was given for a need. */
export type Lock = (folder: string, need: Need) => { release: Release; sameRange: boolean } | undefined;

export function needsOf(manifest: Manifest): Need[] {
  const needs: Map<string, Need> = new Map();
  for (const [name, range] of strings(manifest.peerDependencies)) {
    needs.set(name, {
      name,
      range,
      peer: true,
      optional: `${manifest.peerDependenciesMeta?.[name]?.optional}` === "true",
    });
  }
  for (const [name, range] of strings(manifest.dependencies)) needs.set(name, { name, range });
  for (const [name, range] of strings(manifest.optionalDependencies)) needs.set(name, { name, range, optional: true });
  const bundled = manifest.bundleDependencies ?? manifest.bundledDependencies;
  const inTarball = ({ name, peer }: Need): boolean =>
    Array.isArray(bundled) ? bundled.includes(name) : bundled === true && !peer;
  return [...needs.values()].filter((need) => !inTarball(need));
}

export function isNative({ os, cpu }: Manifest): boolean {
  return [os, cpu].flat().some((only) => typeof only === "string" && only !== "any" && !only.startsWith("!"));
}

/** What to ask a registry for. */
export interface Wanted {
  name: string;
  /** Semver's, or a tag. */
  range: string;
  tag: boolean;
}

/** Sees through an alias. Gives nothing for what is not in a registry. */
export function wantedBy({ name, range }: Need): Wanted | undefined {
  const aliased = range.startsWith("npm:") ? range.slice(4) : undefined;
  // Yarn writes npm:^1.0.0 for a package under its own name.
  const [real, given] =
    aliased === undefined || validRange(aliased, true) ? [name, aliased ?? range] : splitName(aliased);
  if (!isName(name) || !isName(real)) return undefined;
  if (validRange(given, true) !== null) return { name: real, range: given.trim() || "*", tag: false };
  return /^\w[\w.-]*$/.test(given) && !/\.(tgz|tar|tar\.gz)$/.test(given)
    ? { name: real, range: given, tag: true }
    : undefined;
}

/** Any version may have been a tag's. */
export function fits({ name, version }: { name: string; version: string }, wanted: Wanted): boolean {
  return name === wanted.name && (wanted.tag || wanted.range === "*" || satisfies(version, wanted.range, true));
}

export function notInRegistry(spec: string, by?: string): Error {
  return failure(
    "invalid_arguments",
    `${spec.slice(0, 200)}${by ? `, which ${by} needs,` : ""} is not a package of the registry. Git repositories, URLs and tarballs cannot be installed here.`,
    "Give a published package as name or name@range, or ask the user to install it.",
  );
}
