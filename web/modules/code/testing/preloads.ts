// What a runner is told to load before the tests. A compiler's hook is not loaded: the loader does its work.
import type { Preset } from "../runtime/loader/rules";
import type { Node } from "../runtime/node";
import { readFlags } from "./flags";
import { absolute } from "./globs";
import { readBabel } from "./jest/babel";
import { ProjectFiles } from "./jest/project-files";
import type { NotRun } from "./runner";

export interface Preloads {
  preset: Preset;
  transformsTypes: boolean;
  modules: string[];
}

const compilers: RegExp =
  /^(tsx|ts-node|tsimp|esm|jiti|sucrase|esbuild-register|esbuild-runner|babel-register|babel-core|tsconfig-paths|@babel\/register|@swc\/register|@swc-node\/register|@esbuild-kit\/\w+-loader)(\/|$)/;
const needless: RegExp = /^source-map-support(\/|$)/;

/** Node's flags that change nothing here, in camel case. */
export const harmlessNodeFlags: string[] = [
  "enableSourceMaps",
  "experimentalModules",
  "experimentalStripTypes",
  "experimentalVmModules",
  "deprecation",
  "traceDeprecation",
  "traceWarnings",
  "warnings",
];

/** `nodeArgs` are Node's own flags, beyond NODE_OPTIONS. */
export async function preloadsOf(
  node: Node,
  { root, env }: { root: string; env: Record<string, string> },
  required: string[],
  nodeArgs: string[] = [],
): Promise<Preloads & { notRun: NotRun[] }> {
  const { options, notRun } = readFlags([...(env.NODE_OPTIONS ?? "").split(/\s+/).filter(Boolean), ...nodeArgs], {
    boolean: [...harmlessNodeFlags, "experimentalTransformTypes"],
    array: ["require", "import", "loader"],
    harmless: [...harmlessNodeFlags, "maxOldSpaceSize", "disableWarning"],
    alias: { r: "require", "experimental-loader": "loader" },
  });
  const { require = [], import: imports = [], loader = [] } = options as Record<string, string[]>;
  const modules = [...require, ...imports, ...required];
  for (const name of loader.filter((name) => !compilers.test(name)))
    notRun.push({ setting: `--loader ${name}`, reason: "Node's loader hooks are not run here." });
  const hooks = [...modules, ...loader].filter((name) => compilers.test(name));
  const checking = hooks.find((name) => /^ts-node(?!.*transpile-only)/.test(name));
  if (checking && !env.TS_NODE_TRANSPILE_ONLY)
    notRun.push({ setting: checking, reason: "It may also fail a file for a type error. Call check for those." });
  if (hooks.some((name) => name.includes("babel")))
    notRun.push(...(await readBabel(new ProjectFiles(node, root), root, {})).notRun);
  return {
    preset: hooks.length ? "tsx" : "node",
    transformsTypes: options.experimentalTransformTypes === true,
    modules: modules.filter((name) => !compilers.test(name) && !needless.test(name)),
    notRun,
  };
}

/** A preload is a file of the project if there is one of that name, and else a package. */
export function preloadSpecifier(node: Node, root: string, name: string): Promise<string> {
  const path = absolute(root, name);
  return node.settled(() => ([path, `${path}.js`].some(node.fs.existsSync) ? path : name));
}
