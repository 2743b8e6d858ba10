// Reads tsconfig.json files, and follows their references.
import { dirname } from "node:path";
import type TypeScript from "typescript6";
import type { Compiler } from "./compiler";

type Config = TypeScript.ParsedCommandLine;

/** A config with all that it references, by path. One that only lists references is left out, unless it has faults. */
export function readConfigs({ ts, adapt }: Compiler, first: string): Map<string, Config> {
  const configs = new Map<string, Config>();
  const paths = new Set([first]);
  for (const path of paths) {
    const onUnRecoverableConfigFileDiagnostic = (error: TypeScript.Diagnostic): void =>
      void configs.set(path, { options: {}, fileNames: [], errors: [error] });
    const config = ts.getParsedCommandLineOfConfigFile(path, {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic });
    if (!config) continue;
    // The options also hold the config's syntax tree, in a property that a copy would lose.
    Object.assign(config.options, adapt(config.options));
    if (config.fileNames.length + ts.getConfigFileParsingDiagnostics(config).length > 0) configs.set(path, config);
    for (const reference of config.projectReferences ?? []) paths.add(ts.resolveProjectReferencePath(reference));
  }
  return configs;
}

/** For files that no config takes in: the options of the nearest one, or else those of a modern bundled project. */
export function looseConfig({ ts, adapt }: Compiler, files: string[], nearest?: Config): Config {
  const compilerOptions = {
    strict: true,
    target: "esnext",
    module: "esnext",
    moduleResolution: Number.parseInt(ts.version, 10) < 5 ? "node" : "bundler",
    moduleDetection: "force",
    jsx: "preserve",
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    // A stylesheet is the bundler's to find.
    noUncheckedSideEffectImports: false,
    types: Number.parseInt(ts.version, 10) < 6 ? undefined : ["*"],
  };
  const base = nearest?.options ?? ts.convertCompilerOptionsFromJson(compilerOptions, dirname(files[0])).options;
  const scripts = files.some((file) => /\.[cm]?jsx?$/.test(file)) ? { allowJs: true, checkJs: true } : {};
  const options = adapt({ ...base, ...scripts, noEmit: true, composite: false, rootDir: "/" });
  const declarations = nearest?.fileNames.filter((name) => name.endsWith(".d.ts")) ?? [];
  return { options, fileNames: [...files, ...declarations], errors: [] };
}
