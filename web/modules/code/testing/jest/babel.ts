// Reads a Babel config for what the loader must accept in Babel's place, and for what it cannot do.
import type { NotRun } from "../runner";
import type { ProjectFiles } from "./project-files";
import type { Syntax } from "./settings";

type Entry = unknown | [name: unknown, options?: Record<string, unknown>];

export interface BabelConfig {
  presets?: Entry[];
  plugins?: Entry[];
  env?: Record<string, BabelConfig>;
  overrides?: BabelConfig[];
  extends?: string;
  babelrc?: boolean;
  configFile?: string | false;
}

export interface Compiler {
  syntax: Syntax;
  compilerOptions: Record<string, unknown>;
  notRun: NotRun[];
}

const ends: string[] = [".js", ".cjs", ".mjs", ".json", ".cts"];
const configNames: string[] = [...ends.map((end) => `babel.config${end}`), ...["", ...ends].map((e) => `.babelrc${e}`)];
/** These only lower what a current engine runs as it is. */
const lowering: RegExp =
  /^(syntax-|(transform|proposal)-(runtime|class-|private-|object-|optional-|nullish-|numeric-|logical-|async-|export-namespace|dynamic-import|arrow-|block-|classes|spread|destructuring|parameters|template-|shorthand-|computed-|for-of|regenerator|exponentiation|react-(display-name|jsx-s))|dynamic-import-node$|istanbul$|jest(-hoist)?$|annotate-pure-calls$)/;

export async function readBabel(files: ProjectFiles, rootDir: string, inline: BabelConfig): Promise<Compiler> {
  const mode = files.node.process.env.BABEL_ENV ?? files.node.process.env.NODE_ENV ?? "test";
  const names = configNames.filter((name) =>
    name.startsWith(".") ? inline.babelrc !== false : inline.configFile === undefined,
  );
  const paths = await files.present(rootDir, names);
  if (inline.configFile)
    paths.push(...(await files.present(inline.configFile.startsWith("/") ? "/" : rootDir, [inline.configFile])));
  const configs = [inline, (await files.manifest(rootDir)).babel ?? {}];
  for (const path of paths) {
    const value = await files.value(path);
    configs.push(typeof value === "function" ? value(apiFor(mode)) : value);
  }

  const compiler: Compiler = {
    syntax: { modules: false, types: false, jsx: false, babel: true },
    compilerOptions: {},
    notRun: [],
  };
  const take = (config: BabelConfig): void => {
    for (const entry of [...(config.presets ?? []), ...(config.plugins ?? [])]) takeEntry(compiler, entry);
    if (config.extends) takeEntry(compiler, config.extends);
    for (const part of [...(config.overrides ?? []), config.env?.[mode]]) if (part) take(part);
  };
  for (const config of configs) take(config as BabelConfig);
  return compiler;
}

function apiFor(mode: string): object {
  const nothing = (): void => {};
  const env = (test?: string | string[] | ((mode: string) => unknown)): unknown =>
    typeof test === "function" ? test(mode) : test === undefined ? mode : [test].flat().includes(mode);
  return {
    version: "7.28.0",
    assertVersion: nothing,
    cache: Object.assign(nothing, { forever: nothing, never: nothing, using: nothing, invalidate: nothing }),
    caller: (ask: (caller: object) => unknown) => ask({ name: "babel-jest" }),
    env,
  };
}

function takeEntry({ syntax, compilerOptions, notRun }: Compiler, entry: Entry): void {
  const [written, options = {}] = (Array.isArray(entry) ? entry : [entry]) as [unknown, Record<string, unknown>?];
  if (!written || !options) return;
  const full = typeof written === "string" ? written.replace(/^.*node_modules\/((@[^/]+\/)?[^/]+).*/, "$1") : "";
  const name = full.replace(/^(@babel\/|babel-)(preset-|plugin-)?/, "");
  const whole = name === "react-app" || name === "next/babel";
  if (whole) Object.assign(syntax, { modules: true, types: true });

  if (name === "env") syntax.modules = options.modules !== false;
  else if (name === "transform-modules-commonjs") syntax.modules = true;
  else if (name === "typescript" || name === "transform-typescript") syntax.types = true;
  else if (whole || name === "react" || name === "transform-react-jsx") {
    syntax.jsx = true;
    Object.assign(compilerOptions, jsxOptions(name === "next/babel" ? { runtime: "automatic" } : options));
  } else if (!lowering.test(name)) {
    const reason = "Babel does not run here, so the code ran without what this plugin or preset does to it.";
    notRun.push({ setting: `Babel: ${full || "an inline plugin"}`, reason });
  }
}

/** Babel and SWC name these alike. */
export function jsxOptions(options: Record<string, unknown>): Record<string, unknown> {
  if (options.runtime === "automatic") return { jsx: "react-jsx", jsxImportSource: options.importSource ?? "react" };
  return {
    jsx: "react",
    jsxFactory: options.pragma ?? "React.createElement",
    jsxFragmentFactory: options.pragmaFrag ?? "React.Fragment",
  };
}
