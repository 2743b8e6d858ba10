// Evaluates config files. Vite needs native code and its plugins need Vite, so stand-ins are imported in their place.
import { normalize } from "node:path";
import type { Loader, Request } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";
import { mergeConfig, type VitePlugin } from "./config";
import { defaultsOf } from "./defaults";
import { loadEnv } from "./env-files";

const pluginPackage: RegExp =
  /(^|\/)((vite|vitest|rollup|rolldown)-plugin|unplugin|vite-tsconfig-paths|vite-svg-loader)|^@(vitejs|rollup|rolldown)\/plugin-|[/-]vite(st-plugin)?$|^@vitest\/browser-/;

export function configLoader(node: Node, root: string, major: number, withheld: Set<string>): Loader {
  const same = <T>(config: T): T => config;
  const configDefaults = defaultsOf(major);
  const vite = {
    defineConfig: same,
    mergeConfig,
    loadEnv: loadEnv.bind(null, node, withheld),
    normalizePath: normalize,
    searchForWorkspaceRoot: same,
    defaultClientConditions: ["module", "browser", "development|production"],
    defaultServerConditions: ["module", "node", "development|production"],
  };
  const vitest = {
    defineConfig: same,
    defineProject: same,
    defineWorkspace: same,
    mergeConfig,
    configDefaults,
    defaultInclude: configDefaults.include,
    defaultExclude: configDefaults.exclude,
    coverageConfigDefaults: configDefaults.coverage,
  };
  return node.loader({
    preset: "script",
    root,
    modules: { vite: () => vite, "vitest/config": () => vitest, vitest: () => ({}) },
    mock: standInFor,
  });
}

function standInFor({ specifier }: Request): (() => object) | undefined {
  if (/^[./]/.test(specifier) || !pluginPackage.test(specifier)) return undefined;
  const exported = (key: string): ((options?: object) => VitePlugin) => {
    const name = key === "svelteTesting" ? key : specifier;
    // Some packages have a function for each bundler, as `plugin.vite()`.
    const create = (options: object = {}): VitePlugin => ({ name, standsFor: { name, options: { ...options } } });
    return Object.assign(create, { vite: create, default: create });
  };
  const isExport = (key: string | symbol): key is string => typeof key === "string" && key !== "then";
  return () =>
    new Proxy(exported("default"), {
      get: (_, key) => (isExport(key) ? exported(key) : undefined),
      has: (_, key) => isExport(key),
    });
}
