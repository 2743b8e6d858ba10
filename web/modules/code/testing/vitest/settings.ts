// What a test file's sandbox is told of its project's config.
import { resolve } from "node:path";
import { aliasList, type Config, listOf, mergeConfig, type Patterns, type TestConfig } from "./config";
import { defaultsOf } from "./defaults";
import type { Origin, Project } from "./projects";

/** A string, or a regular expression in a form that JSON keeps. */
export type Pattern = string | { source: string; flags: string };

/** The settings that Vitest's own code reads, as they are. */
export const runtimeKeys = [
  "globals",
  "testTimeout",
  "hookTimeout",
  "retry",
  "repeats",
  "maxConcurrency",
  "clearMocks",
  "mockReset",
  "restoreMocks",
  "unstubEnvs",
  "unstubGlobals",
  "passWithNoTests",
  "allowOnly",
  "dangerouslyIgnoreUnhandledErrors",
  "fakeTimers",
  "sequence",
  "expect",
  "chaiConfig",
  "tags",
  "strictTags",
  "taskTitleValueFormatTruncate",
] as const;

export interface Settings {
  major: number;
  root: string;
  name: string;
  runtime: Pick<TestConfig, (typeof runtimeKeys)[number]>;
  /** With `guessed`, the project names no runner, and a file that uses a DOM gets one. */
  environment: { name: string; options: Record<string, object>; guessed?: boolean };
  env: Record<string, string>;
  /** Expressions, by the name that they replace. */
  define: Record<string, string>;
  provide: Record<string, unknown>;
  setupFiles: string[];
  globalSetup: string[];
  /** Whether the run has several files. */
  several?: boolean;
  testNamePattern?: Pattern;
  snapshots: { path?: string; update: string; format: object; serializers: string[] };
  aliases: { find: Pattern; replacement: string }[];
  inline: Pattern[];
  external: Pattern[];
  conditions: string[];
  resolve: Pick<NonNullable<Config["resolve"]>, "extensions" | "mainFields" | "tsconfigPaths">;
  compilerOptions: Record<string, unknown>;
  defaultJsx?: string;
  jsxInject?: string;
  components?: boolean;
  css: { include: Pattern[]; exclude: Pattern[]; scoped: boolean };
  /** Set when the project has plugins of its own. Functions do not travel, so the config is evaluated again. */
  plugged?: { origin?: Origin };
}

export function toRegExp(pattern: Pattern): RegExp {
  return typeof pattern === "string" ? new RegExp(pattern) : new RegExp(pattern.source, pattern.flags);
}

function patternsOf(...lists: (Patterns | boolean | undefined)[]): Pattern[] {
  return lists
    .flatMap((list) => (list === true ? [/./] : listOf(list || undefined)))
    .map((pattern) => (typeof pattern === "string" ? pattern : { source: pattern.source, flags: pattern.flags }));
}

/** `env` is the process's, with what the .env files add. */
export function settingsOf(project: Project, name: string, major: number, env: Record<string, string>): Settings {
  const { config, origin, own } = project;
  const { root, resolve: resolving = {}, ssr } = config;
  const defaults = defaultsOf(major);
  const test = mergeConfig<TestConfig>(defaults, config.test);
  const shuffle = config.test.sequence?.shuffle;
  const isCi = Boolean(env.CI) && env.CI !== "false";
  const css = typeof test.css === "object" ? test.css : { include: test.css ? /./ : [] };
  const [esbuild, oxc] = [config.esbuild || {}, config.oxc || {}];
  const texts = (values: object = {}, text: (value: unknown) => string): Record<string, string> =>
    Object.fromEntries(Object.entries(values).flatMap(([key, value]) => (value == null ? [] : [[key, text(value)]])));
  const update = test.update === true ? "all" : test.update;
  return {
    major,
    root,
    name,
    runtime: {
      ...Object.fromEntries(runtimeKeys.map((key) => [key, test[key]])),
      allowOnly: test.allowOnly ?? !isCi,
      fakeTimers: { ...defaults.fakeTimers, ...config.test.fakeTimers },
      sequence: {
        seed: Date.now(),
        ...test.sequence,
        sequencer: undefined,
        shuffle: typeof shuffle === "object" ? shuffle.tests : shuffle,
      },
    },
    environment: { name: String(test.environment), options: (test.environmentOptions ?? {}) as Record<string, object> },
    env: { BASE_URL: config.base ?? "/", MODE: String(config.mode), ...env, ...texts(test.env, String) },
    define: texts(config.define, (value) => (typeof value === "string" ? value : JSON.stringify(value))),
    provide: { ...test.provide },
    setupFiles: listOf(test.setupFiles),
    globalSetup: listOf(test.globalSetup).map((path) => resolve(root, path)),
    testNamePattern: patternsOf(test.testNamePattern)[0],
    snapshots: {
      update: update || (isCi ? "none" : "new"),
      format: { ...test.snapshotFormat },
      serializers: listOf(test.snapshotSerializers),
    },
    aliases: [...aliasList(test.alias), ...aliasList(resolving.alias)]
      .filter(({ replacement }) => typeof replacement === "string")
      .map(({ find, replacement }) => ({ find: patternsOf(find)[0], replacement })),
    inline: patternsOf(test.server?.deps?.inline, test.deps?.inline, ssr?.noExternal),
    external: patternsOf(test.server?.deps?.external, test.deps?.external),
    conditions: [...listOf(resolving.conditions), ...listOf(ssr?.resolve?.conditions)],
    resolve: {
      extensions: resolving.extensions,
      mainFields: resolving.mainFields,
      tsconfigPaths: resolving.tsconfigPaths,
    },
    compilerOptions: compilerOptionsOf(esbuild, Object(oxc.jsx)),
    jsxInject: (esbuild.jsxInject ?? oxc.jsxInject) as string | undefined,
    components: config.components,
    css: {
      include: patternsOf(css.include),
      exclude: patternsOf(css.exclude),
      scoped: css.modules?.classNameStrategy !== "non-scoped",
    },
    plugged: own.length ? { origin } : undefined,
  };
}

function compilerOptionsOf(esbuild: Record<string, unknown>, oxc: Record<string, unknown>): Record<string, unknown> {
  const runtimes: Record<string, string> = { automatic: "react-jsx", transform: "react", classic: "react" };
  const options = {
    ...Object(esbuild.tsconfigRaw).compilerOptions,
    jsx: runtimes[String(oxc.runtime ?? esbuild.jsx)],
    jsxImportSource: oxc.importSource ?? esbuild.jsxImportSource,
    jsxFactory: oxc.pragma ?? esbuild.jsxFactory,
    jsxFragmentFactory: oxc.pragmaFrag ?? esbuild.jsxFragment,
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}
