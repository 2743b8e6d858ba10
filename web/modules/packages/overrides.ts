// The versions that a project forces on its packages' dependencies, in npm's, Yarn's and pnpm's words.
import satisfies from "semver/functions/satisfies.js";
import intersects from "semver/ranges/intersects.js";
import validRange from "semver/ranges/valid.js";
import { strings } from "./files";
import { listed, type Manifest, splitName } from "./manifest";
import type { Need, Release } from "./release";

/** The range that holds for a need, given the packages that led to it, outermost first. */
export type Overrides = (need: Need, through: Release[]) => string;

/** The last selector is the need's, and the others are of packages that lead to it. */
type Rule = [selectors: string[], range: string];

function nestedRules(overrides: unknown, above: string[]): Rule[] {
  return Object.entries(Object(overrides)).flatMap(([selector, value]): Rule[] => {
    const selectors = selector === "." ? above : [...above, selector];
    return typeof value === "string" ? [[selectors, value]] : nestedRules(value, selectors);
  });
}

export function overridesOf(root: Manifest, ofWorkspace: unknown): Overrides {
  const rules: Rule[] = [
    ...nestedRules(root.overrides, []),
    ...strings({ ...root.pnpm?.overrides, ...Object(ofWorkspace) }).map(
      ([key, range]): Rule => [key.split(/(?<![@ |])>/), range],
    ),
    ...strings(root.resolutions).map(
      ([key, range]): Rule => [(key.match(/(@[^/]+\/)?[^/]+/g) ?? []).filter((part) => part !== "**"), range],
    ),
  ].sort(([a], [b]) => b.length - a.length);
  return (need, through) => {
    const [, range = need.range] = rules.find(([selectors]) => applies(selectors, need, through)) ?? [];
    return range.startsWith("$") ? (listed(root)[range.slice(1)] ?? need.range) : range;
  };
}

function applies(selectors: string[], need: Need, through: Release[]): boolean {
  const [name, only] = splitName(selectors.at(-1) ?? "");
  if (name !== need.name) return false;
  if (only && only !== need.range && !(validRange(only) && validRange(need.range) && intersects(only, need.range)))
    return false;
  let met = 0;
  for (const release of through) {
    const [outer, versions] = splitName(selectors[met]);
    if (met < selectors.length - 1 && outer === release.name && satisfies(release.version, versions || "*")) met++;
  }
  return met === selectors.length - 1;
}
