// What a package.json says of other packages.
import { strings } from "./files";

export type Ranges = Record<string, string>;

export interface Manifest {
  name?: string;
  version?: string;
  dependencies?: Ranges;
  devDependencies?: Ranges;
  optionalDependencies?: Ranges;
  peerDependencies?: Ranges;
  peerDependenciesMeta?: Record<string, { optional?: boolean | string }>;
  bundleDependencies?: string[] | boolean;
  bundledDependencies?: string[] | boolean;
  os?: string[];
  cpu?: string[];
  workspaces?: string[] | { packages?: string[] };
  overrides?: object;
  resolutions?: Ranges;
  pnpm?: { overrides?: Ranges };
}

export const sections = ["dependencies", "devDependencies", "optionalDependencies"] as const;

/** All that a project's own package lists. */
export function listed<Value>(
  manifest: { [section in (typeof sections)[number]]?: Record<string, Value> },
): Record<string, Value> {
  return { ...manifest.devDependencies, ...manifest.dependencies, ...manifest.optionalDependencies };
}

export function ranges(manifest: Manifest): [string, string][] {
  return strings(listed(manifest));
}

/** A name becomes a path and a part of an address, so nothing else may pass for one. */
export function isName(name: unknown): name is string {
  const valid = /^(@[\w~-][\w.~-]*\/[\w~-]|[a-z\d~-])[\w.~-]*$/i;
  return typeof name === "string" && name.length <= 214 && valid.test(name) && !/(^|\/)node_modules$/.test(name);
}

/** Splits name@range, where the name may have a scope. */
export function splitName(spec: string): [name: string, range: string] {
  const at = spec.indexOf("@", 1);
  return at < 0 ? [spec, ""] : [spec.slice(0, at), spec.slice(at + 1)];
}
