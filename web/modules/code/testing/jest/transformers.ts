// Decides who does the work of each entry of `transform`: the loader, or the project's own transformer.
import { join } from "node:path";
import type { NotRun } from "../runner";
import { type BabelConfig, type Compiler, jsxOptions, readBabel } from "./babel";
import { moduleIn, pathIn, type Rooted } from "./config";
import type { ProjectFiles } from "./project-files";
import type { Syntax, Transformer, Transforms } from "./settings";

type Given = Record<string, unknown>;
type Reading = Compiler & { tsconfig?: string };

const everything: Syntax = { modules: true, types: true, jsx: true };

export async function readTransformers(
  files: ProjectFiles,
  config: Rooted,
): Promise<Omit<Transforms, "ignored"> & { notRun: NotRun[] }> {
  const found = {
    transformers: [] as Transformer[],
    compilerOptions: {},
    tsconfig: undefined as string | undefined,
    importsInPlace: false,
  };
  const notRun: NotRun[] = [];
  for (const [pattern, entry] of Object.entries(config.transform ?? { "\\.[jt]sx?$": "babel-jest" })) {
    const [module, options = {}] = (Array.isArray(entry) ? entry : [entry]) as [string, Given?];
    const name = module.replace(/^.*node_modules\/((@[^/]+\/)?[^/]+).*/, "$1");
    const reading = await readCompiler(files, config, name, options);
    if (reading) {
      found.transformers.push({ pattern, kind: "loader", syntax: reading.syntax });
      Object.assign(found.compilerOptions, reading.compilerOptions);
      found.importsInPlace ||= name.startsWith("ts-jest");
      found.tsconfig ??= reading.tsconfig;
      notRun.push(...reading.notRun);
    } else if (name === "react-scripts/style") found.transformers.push({ pattern, kind: "style" });
    else if (name === "react-scripts/asset") found.transformers.push({ pattern, kind: "asset" });
    else found.transformers.push({ pattern, kind: "own", module: moduleIn(config.rootDir, module), options });
  }
  return { ...found, notRun };
}

async function readCompiler(
  files: ProjectFiles,
  config: Rooted,
  name: string,
  given: Given,
): Promise<Reading | undefined> {
  switch (name) {
    case "babel-jest":
      return readBabel(files, config.rootDir, given as BabelConfig);
    case "ts-jest":
    case "ts-jest/legacy":
      return readTsJest(files, config.rootDir, { ...(config.globals?.["ts-jest"] as Given), ...given });
    case "@swc/jest":
      return readSwc(files, config.rootDir, given);
    case "react-scripts/babel":
      return { syntax: { ...everything, babel: true }, compilerOptions: jsxOptions(given), notRun: [] };
    case "next/jest": {
      const notRun = [{ setting: name, reason: "next.config, its .env files and Next's own transforms are left out." }];
      return { syntax: everything, compilerOptions: jsxOptions({ runtime: "automatic" }), notRun };
    }
    case "esbuild-jest":
    case "jest-esbuild":
    case "@swc-node/jest":
    case "@sucrase/jest-plugin":
      return { syntax: everything, compilerOptions: {}, notRun: [] };
  }
}

async function readTsJest(files: ProjectFiles, rootDir: string, given: Given): Promise<Reading> {
  const own = given.tsconfig ?? given.tsConfig;
  const tsconfig = typeof own === "string" ? pathIn(rootDir, own) : undefined;
  const compilerOptions = typeof own === "object" ? { ...own } : {};
  const all: Given = {
    ...(await files.compilerOptions(tsconfig ?? join(rootDir, "tsconfig.json"))),
    ...compilerOptions,
  };
  const notRun: NotRun[] = [];
  const lenient = given.diagnostics === false || (given.diagnostics as Given | undefined)?.warnOnly;
  if (!lenient && !given.isolatedModules && !all.isolatedModules) {
    notRun.push({
      setting: "ts-jest diagnostics",
      reason: "ts-jest also fails a file for a type error. Call check for those.",
    });
  }
  for (const setting of ["astTransformers", "babelConfig", "stringifyContentPathRegex"]) {
    if (given[setting]) notRun.push({ setting: `ts-jest ${setting}`, reason: "ts-jest's compiler does not run here." });
  }
  if (all.emitDecoratorMetadata) notRun.push(noMetadata("emitDecoratorMetadata"));
  return { syntax: everything, compilerOptions, tsconfig, notRun };
}

interface Swc {
  jsc?: {
    transform?: { react?: Given; legacyDecorator?: boolean; decoratorMetadata?: boolean };
    experimental?: { plugins?: unknown[] };
  };
}

async function readSwc(files: ProjectFiles, rootDir: string, given: Given): Promise<Reading> {
  const [path] = Object.keys(given).length > 0 ? [] : await files.present(rootDir, [".swcrc"]);
  const { transform, experimental } = ((path ? await files.value(path) : given) as Swc).jsc ?? {};
  const notRun: NotRun[] = transform?.decoratorMetadata ? [noMetadata("decoratorMetadata")] : [];
  if (experimental?.plugins?.length)
    notRun.push({ setting: "jsc.experimental.plugins", reason: "SWC does not run here." });
  const decorators = transform?.legacyDecorator && { experimentalDecorators: true };
  return { syntax: everything, compilerOptions: { ...jsxOptions(transform?.react ?? {}), ...decorators }, notRun };
}

function noMetadata(setting: string): NotRun {
  return { setting, reason: "Decorators get no types of parameters and fields here." };
}
