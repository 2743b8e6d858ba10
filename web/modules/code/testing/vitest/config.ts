// The part of a Vite config that matters here, and Vite's way of merging two.
import type { ViteUserConfig } from "vitest/config";
import type { Source } from "../../runtime/loader/rules";

export type Patterns = string | RegExp | (string | RegExp)[];
export type Aliases = Record<string, string> | { find: string | RegExp; replacement: string }[];

type Hook<Args extends unknown[], Result> =
  | ((this: object, ...args: Args) => Result | Promise<Result>)
  | { handler(this: object, ...args: Args): Result | Promise<Result>; filter?: Record<string, unknown> };

type Maybe<T> = T | false | null | undefined;

export interface VitePlugin {
  name?: string;
  enforce?: "pre" | "post";
  apply?: string | ((config: Config, env: ConfigEnv) => boolean);
  config?: Hook<[Config, ConfigEnv], Maybe<Config>>;
  configResolved?: Hook<[object], unknown>;
  buildStart?: Hook<[object], unknown>;
  resolveId?: Hook<[string, string, object], Maybe<string | { id: string }>>;
  load?: Hook<[string, object], Maybe<string | Source>>;
  transform?: Hook<[string, string, object], Maybe<string | Partial<Source>>>;
  /** Set on what stands in for the plugin of a package. */
  standsFor?: { name: string; options: Record<string, unknown> };
}

export interface ConfigEnv {
  command: "serve";
  mode: string;
}

/** With the settings that only older versions have. */
export type TestConfig = Omit<NonNullable<ViteUserConfig["test"]>, "alias" | "projects" | "deps"> & {
  alias?: Aliases;
  projects?: unknown[];
  workspace?: string | unknown[];
  environmentMatchGlobs?: [string, string][];
  deps?: { inline?: Patterns | true; external?: Patterns; moduleDirectories?: string[]; interopDefault?: boolean };
};

export interface Config {
  root?: string;
  base?: string;
  mode?: string;
  extends?: string | boolean;
  envDir?: string | false;
  envPrefix?: string | string[];
  define?: Record<string, unknown>;
  plugins?: unknown[];
  /** Not Vite's: a plugin for Vue or Svelte asks for their files to be compiled. */
  components?: boolean;
  resolve?: {
    alias?: Aliases;
    conditions?: string[];
    extensions?: string[];
    mainFields?: string[];
    tsconfigPaths?: boolean;
  };
  ssr?: { noExternal?: Patterns | true; resolve?: { conditions?: string[] } };
  esbuild?: false | Record<string, unknown>;
  oxc?: false | { jsx?: string | Record<string, unknown>; jsxInject?: string };
  test?: TestConfig;
}

export function listOf<T>(value: T | readonly T[] | undefined): T[] {
  return value === undefined ? [] : ([value].flat() as T[]);
}

export function aliasList(aliases: Aliases = []): { find: string | RegExp; replacement: string }[] {
  return Array.isArray(aliases)
    ? aliases
    : Object.entries(aliases).map(([find, replacement]) => ({ find, replacement }));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Lists are joined and objects merged. Of two aliases, the overriding one comes first and so wins. */
export function mergeConfig<T extends object>(base: T, overrides: T): T {
  if (typeof base === "function" || typeof overrides === "function") {
    throw new Error("Cannot merge config in form of callback");
  }
  const merged = { ...base } as Record<string, unknown>;
  for (const [key, value] of Object.entries(overrides ?? {})) {
    if (value != null) merged[key] = merged[key] == null ? value : mergeValue(key, merged[key], value);
  }
  return merged as T;
}

function mergeValue(key: string, old: unknown, value: unknown): unknown {
  if (isRecord(old) && isRecord(value)) return mergeConfig(old, value);
  if (key === "alias") return [...aliasList(value as Aliases), ...aliasList(old as Aliases)];
  if (key === "noExternal" && (old === true || value === true)) return true;
  return Array.isArray(old) || Array.isArray(value) ? [old, value].flat() : value;
}
