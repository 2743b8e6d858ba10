// Vite plugins: those of packages are understood or named as not run, and the project's own are run.
import type { Loader, Plugin, Source } from "../../runtime/loader/rules";
import { matcher } from "../globs";
import { type Config, type ConfigEnv, listOf, mergeConfig, type Patterns, type VitePlugin } from "./config";

type Options = Record<string, unknown>;

const automaticJsx = (source: unknown): Config => ({ esbuild: { jsx: "automatic", jsxImportSource: source } });
const preactAliases: Record<string, string> = {
  "react-dom/test-utils": "preact/test-utils",
  "react-dom": "preact/compat",
  "react/jsx-runtime": "preact/jsx-runtime",
  react: "preact/compat",
};
/** Those that are made for Svelte ship their components uncompiled. */
const sveltePackages: RegExp = /\/node_modules\/(@[^/]+\/svelte[^/]*|@[^/]*svelte[^/]*|svelte-[^/]+|[^/.]+-svelte)\//;

/** What the plugins of these packages come to in a test. Undefined when the options ask for more than that. */
const understood: [RegExp, (options: Options) => Config | undefined][] = [
  [
    /^@vitejs\/plugin-react(-swc|-oxc)?$/,
    ({ jsxRuntime, jsxImportSource, babel, plugins }) => {
      if (babel || plugins) return undefined;
      return jsxRuntime === "classic" ? { esbuild: { jsx: "transform" } } : automaticJsx(jsxImportSource ?? "react");
    },
  ],
  [/^@preact\/preset-vite$/, () => ({ ...automaticJsx("preact"), resolve: { alias: preactAliases } })],
  [/^@vitejs\/plugin-vue$/, (options) => (Object.keys(options).length > 0 ? undefined : { components: true })],
  [
    /^@sveltejs\/vite-plugin-svelte$/,
    ({ hot: _hot, ...options }) =>
      Object.keys(options).length > 0
        ? undefined
        : { components: true, resolve: { conditions: ["svelte"] }, ssr: { noExternal: sveltePackages } },
  ],
  [
    /^svelteTesting$/,
    ({ resolveBrowser = true, autoCleanup = true }) => ({
      resolve: { conditions: resolveBrowser ? ["browser"] : [] },
      test: { setupFiles: autoCleanup ? ["@testing-library/svelte/vitest"] : [] },
    }),
  ],
  [/^vite-tsconfig-paths$/, () => ({ resolve: { tsconfigPaths: true } })],
  // These work on a build's output, its styles or the development server.
  [
    /[-/](dts|visualizer|checker|eslint2?|inspect|(vue-)?devtools|compression2?|static-copy|externalize-deps|lib-inject-css|css-injected-by-js|banner|mkcert|basic-ssl|legacy|terser|singlefile)(\/vite)?$|^@(tailwindcss\/vite|sentry\/vite-plugin|codecov\/vite-plugin)$/,
    () => ({}),
  ],
];

export interface Plugged {
  config: Config;
  own: VitePlugin[];
  /** The packages whose plugins are left out. */
  unrun: string[];
}

/** Lets the plugins of a config change it. */
export async function applyPlugins(given: Config, env: ConfigEnv): Promise<Plugged> {
  const applies = ({ apply }: VitePlugin): boolean =>
    typeof apply === "function" ? apply(given, env) : apply !== "build";
  const rank = ({ enforce }: VitePlugin): number => Number(enforce === "post") - Number(enforce === "pre");
  const plugins = (await flatten(given.plugins)).filter(applies).sort((a, b) => rank(a) - rank(b));
  const plugged: Plugged = { config: given, own: [], unrun: [] };
  for (const plugin of plugins) {
    const { standsFor } = plugin;
    const change = standsFor
      ? understood.find(([names]) => names.test(standsFor.name))?.[1](standsFor.options)
      : await handlerOf(plugin.config)?.call({}, plugged.config, env);
    if (change) plugged.config = mergeConfig(plugged.config, change);
    else if (standsFor) plugged.unrun.push(standsFor.name);
    if (plugin.resolveId || plugin.load || plugin.transform) plugged.own.push(plugin);
  }
  return plugged;
}

async function flatten(option: unknown): Promise<VitePlugin[]> {
  const value = await option;
  if (Array.isArray(value)) return (await Promise.all(value.map(flatten))).flat();
  return value ? [value as VitePlugin] : [];
}

function handlerOf<Handler>(hook: Handler | { handler: Handler } | undefined): Handler | undefined {
  return typeof hook === "function" ? hook : (hook as { handler: Handler } | undefined)?.handler;
}

type Filter = Patterns | { include?: Patterns; exclude?: Patterns };

function passes(filter: Filter | undefined, text: string, matches: (pattern: string) => boolean): boolean {
  if (!filter) return true;
  const isBare = typeof filter === "string" || filter instanceof RegExp || Array.isArray(filter);
  const { include, exclude } = isBare ? { include: filter, exclude: [] } : filter;
  const test = (pattern: string | RegExp): boolean =>
    typeof pattern === "string" ? matches(pattern) : text.search(pattern) >= 0;
  return !listOf(exclude).some(test) && (!include || listOf(include).some(test));
}

/** Starts the project's own plugins, and gives their hooks as the loader takes them. */
export async function startPlugins(plugins: VitePlugin[], config: Config, loader: () => Loader): Promise<Plugin> {
  const context = {
    addWatchFile(): void {},
    warn: console.warn,
    error(cause: string | Error): never {
      throw typeof cause === "string" ? new Error(cause) : cause;
    },
    async resolve(specifier: string, parent?: string): Promise<{ id: string } | null> {
      const id = await loader().locate(specifier, parent);
      return id ? { id } : null;
    },
  };
  const resolved = { ...config, command: "serve", isProduction: false, plugins, build: {} };
  for (const plugin of plugins) await handlerOf(plugin.configResolved)?.call(context, resolved);
  for (const plugin of plugins) await handlerOf(plugin.buildStart)?.call(context, {});

  const wants = (hook: object | undefined, id: string, code?: string): boolean => {
    const { filter = {} } = (hook ?? {}) as { filter?: Record<string, Filter> };
    const fitsId = (glob: string): boolean => matcher(glob.startsWith("**") ? "/" : (config.root ?? "/"), [glob])(id);
    return passes(filter.id, id, fitsId) && (!code || passes(filter.code, code, (part) => code.includes(part)));
  };
  const options = { ssr: true };
  // A plugin that asks the loader to resolve is not asked about that specifier again.
  const asking = new Set<string>();
  return {
    async resolve(specifier, parent) {
      const key = `${parent}\n${specifier}`;
      if (asking.has(key)) return undefined;
      const own = {
        ...context,
        resolve(...request: [string, string?]): Promise<unknown> {
          asking.add(key);
          return context.resolve(...request).finally(() => asking.delete(key));
        },
      };
      for (const { resolveId } of plugins) {
        const found =
          wants(resolveId, specifier) && (await handlerOf(resolveId)?.call(own, specifier, parent, options));
        if (found) return typeof found === "string" ? found : found.id;
      }
    },
    async load(id) {
      for (const { load } of plugins) {
        const source = wants(load, id) && (await handlerOf(load)?.call(context, id, options));
        if (typeof source === "string") return { code: source };
        if (source) return source;
      }
    },
    async transform(original, id) {
      let source: Source | undefined;
      for (const { transform } of plugins) {
        const code = source?.code ?? original;
        const result = wants(transform, id, code) && (await handlerOf(transform)?.call(context, code, id, options));
        if (typeof result === "string") source = { code: result };
        else if (result && result.code !== undefined) source = { code: result.code, map: source ? null : result.map };
      }
      return source;
    },
  };
}
