// Finds and evaluates a Jest config, with its preset and its projects.
import { basename, dirname, join, resolve } from "node:path";
import { isGlob, matcher } from "../globs";
import { tsJestPreset } from "./presets";
import type { ProjectFiles } from "./project-files";
import type { Options } from "./settings";

export type Rooted = Options & { rootDir: string };

const configNames: string[] = ["js", "ts", "mjs", "mts", "cjs", "cts", "json"].map((end) => `jest.config.${end}`);

/** `place` is a folder, a config file, or the JSON of a config. */
export async function readConfig(files: ProjectFiles, root: string, place: string = root): Promise<Rooted> {
  if (place.startsWith("{")) return rooted(JSON.parse(place), root);
  const path = resolve(root, place);
  if (!(await files.node.fs.promises.stat(path)).isDirectory()) return readFile(files, path);
  const found = await files.present(path, configNames);
  if ((await files.manifest(path)).jest !== undefined) found.push(join(path, "package.json"));
  if (found.length > 1 && ((await files.major("jest", root)) ?? 30) >= 28) {
    throw new Error(`Jest takes one config, and there are several: ${found.join(", ")}`);
  }
  return found.length > 0 ? readFile(files, found[0]) : { rootDir: path };
}

async function readFile(files: ProjectFiles, path: string): Promise<Rooted> {
  let value = await files.value(path);
  if (basename(path) === "package.json") value = (value as { jest?: unknown }).jest ?? {};
  if (typeof value === "string") return readFile(files, resolve(dirname(path), value));
  const options = await (typeof value === "function" ? value() : value);
  if (typeof options !== "object" || !options) throw new TypeError(`${path} does not give a config.`);
  return rooted(options, dirname(path));
}

function rooted(options: Options, folder: string): Rooted {
  return { ...options, rootDir: pathIn(folder, options.rootDir ?? ".") };
}

export function pathIn(rootDir: string, path: string): string {
  return resolve(rootDir, path.replace(/^<rootDir>/, "./"));
}

/** A package's name stays as it is. */
export function moduleIn(rootDir: string, name: string): string {
  return /^(<rootDir>|\.|\/)/.test(name) ? pathIn(rootDir, name) : name;
}

export async function projectsOf(files: ProjectFiles, config: Rooted, candidates: string[]): Promise<Rooted[]> {
  if (!config.projects?.length) return [config];
  const projects: Rooted[] = [];
  for (const entry of config.projects) {
    if (typeof entry !== "string") projects.push(rooted(entry, config.rootDir));
    else {
      for (const place of await placesOf(files, pathIn(config.rootDir, entry), candidates)) {
        projects.push(await readConfig(files, config.rootDir, place));
      }
    }
  }
  return projects;
}

/** A project with no source has no tests, so the folders of the sources are all that a pattern need be tried on. */
async function placesOf(files: ProjectFiles, pattern: string, candidates: string[]): Promise<string[]> {
  if (!isGlob(pattern)) return [pattern];
  const folders = new Set<string>();
  for (const file of candidates) for (let at = dirname(file); !folders.has(at); at = dirname(at)) folders.add(at);
  const matches = matcher("/", [pattern]);
  const configs = [...folders].flatMap((folder) => ["jest.config.json", "package.json"].map((n) => join(folder, n)));
  const named = /json|\*$/.test(basename(pattern)) && basename(pattern) !== "*";
  const scripts = candidates.filter((file) => basename(pattern) !== "*" && matches(file));
  return [
    ...[...folders].filter((f) => matches(f)),
    ...scripts,
    ...(named
      ? await files.present(
          "/",
          configs.filter((f) => matches(f)),
        )
      : []),
  ];
}

export async function withPreset(files: ProjectFiles, config: Rooted): Promise<Rooted> {
  if (!config.preset) return config;
  const preset = tsJestPreset(config.preset) ?? (await readPreset(files, config.preset, config.rootDir));
  const both = (key: "setupFiles" | "setupFilesAfterEnv" | "modulePathIgnorePatterns"): string[] => [
    ...(preset[key] ?? []),
    ...(config[key] ?? []),
  ];
  return {
    ...preset,
    ...config,
    setupFiles: both("setupFiles"),
    setupFilesAfterEnv: both("setupFilesAfterEnv"),
    modulePathIgnorePatterns: both("modulePathIgnorePatterns"),
    globals: { ...preset.globals, ...config.globals },
    // The project's own patterns are tried first.
    moduleNameMapper: { ...config.moduleNameMapper, ...preset.moduleNameMapper, ...config.moduleNameMapper },
    transform: preset.transform ? { ...config.transform, ...preset.transform, ...config.transform } : config.transform,
  };
}

async function readPreset(files: ProjectFiles, name: string, rootDir: string): Promise<Options> {
  const base = moduleIn(rootDir, name);
  const inside = ["", ".json", ".js", ".cjs", ".mjs"].map((end) => `${base}/jest-preset${end}`);
  for (const specifier of base.startsWith("/") ? [...inside, base] : inside) {
    const path = await files.loader.locate(specifier, join(rootDir, "package.json"));
    if (path) return (await files.value(path)) as Options;
  }
  throw new Error(`Preset ${name} not found.`);
}
