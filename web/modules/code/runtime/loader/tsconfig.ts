// Finds the compiler options that hold for a file.
import picomatch from "picomatch/posix.js";
import stripComments from "strip-json-comments";
import type { Disk } from "./disk";
import { folderOf, isInstalled, isRelative, join, upwardsFrom } from "./paths";

interface Config {
  /** `baseUrl` is absolute. */
  options: Record<string, unknown> & { baseUrl?: string; paths?: Record<string, string[]> };
  /** The folder of the file that gave `paths`. */
  pathsFolder?: string;
  /** Absolute patterns. */
  files?: string[];
  include?: string[];
  exclude?: string[];
  references?: string[];
}

/** Finds the config that a package name in `extends` stands for. */
type Find = (specifier: string, parent: string) => string | undefined;

export class Tsconfigs {
  #disk: Disk;
  #find: Find;
  #chosen: string | undefined;
  #read: Map<string, Config> = new Map();
  #byFile: Map<string, Config | undefined> = new Map();

  constructor(disk: Disk, find: Find, chosen?: string) {
    this.#disk = disk;
    this.#find = find;
    this.#chosen = chosen;
  }

  optionsFor(path: string): Config["options"] {
    return this.#configFor(path)?.options ?? {};
  }

  /** The paths that `paths` and `baseUrl` make of a specifier. */
  candidates(specifier: string, parent: string): string[] {
    const { options: { paths = {}, baseUrl } = {}, pathsFolder = "/" } = this.#configFor(parent) ?? {};
    const fromBase = baseUrl ? [join(baseUrl, specifier)] : [];
    const [match] = Object.keys(paths)
      .map((key) => [key, ...key.split("*")])
      .filter(([key, head, tail]) =>
        tail === undefined
          ? key === specifier
          : specifier.startsWith(head) && specifier.slice(head.length).endsWith(tail),
      )
      .sort((a, b) => a.length - b.length || b[1].length - a[1].length);
    if (!match) return fromBase;
    const [key, head, tail = ""] = match;
    const star = specifier.slice(head.length, specifier.length - tail.length);
    return [...paths[key].map((to) => join(baseUrl ?? pathsFolder, to.split("*").join(star))), ...fromBase];
  }

  #configFor(path: string): Config | undefined {
    if (!this.#byFile.has(path)) this.#byFile.set(path, isInstalled(path) ? undefined : this.#choose(path));
    return this.#byFile.get(path);
  }

  /** A config that only lists references, as in Vite's templates, hands a file to the one that includes it. */
  #choose(path: string): Config | undefined {
    const isFile = (file: string): boolean => this.#disk.kindOf(file) === "file";
    const nearest =
      this.#chosen ??
      upwardsFrom(folderOf(path))
        .flatMap((folder) => [join(folder, "tsconfig.json"), join(folder, "jsconfig.json")])
        .find(isFile);
    if (!nearest) return undefined;
    const config = this.#config(nearest);
    const referred = (config.references ?? []).filter(isFile).map((file) => this.#config(file));
    return referred.find((other) => includes(other, path)) ?? config;
  }

  #config(file: string): Config {
    let config = this.#read.get(file);
    if (!config) {
      config = this.#merged(file, folderOf(file), []);
      config.include ??= config.files ? [] : [folderOf(file)];
      this.#read.set(file, config);
    }
    return config;
  }

  #merged(file: string, configDir: string, above: string[]): Config {
    if (above.includes(file)) throw new Error(`${file} extends itself.`);
    const text = stripComments(this.#disk.text(file), { trailingCommas: true });
    const json = parsed(
      text.replace(/\$\{configDir}/g, () => JSON.stringify(configDir).slice(1, -1)),
      file,
    );
    const absolute = (path: string): string => join(folderOf(file), path);
    const own: Config = { options: { ...json.compilerOptions } };
    if (own.options.baseUrl) own.options.baseUrl = absolute(own.options.baseUrl);
    if (own.options.paths) own.pathsFolder = folderOf(file);
    for (const key of ["files", "include", "exclude"] as const) if (json[key]) own[key] = json[key].map(absolute);
    // A base that is not installed leaves the rest usable.
    const bases = [json.extends ?? []]
      .flat()
      .flatMap((name) => this.#find(isRelative(name) ? absolute(name) : name, file) ?? [])
      .map((base) => this.#merged(base, configDir, [...above, file]));
    const all = [...bases, own];
    const options = Object.entries(Object.assign({}, ...all.map((config) => config.options)));
    const references = json.references?.map(({ path }) =>
      absolute(path.endsWith(".json") ? path : `${path}/tsconfig.json`),
    );
    return Object.assign({}, ...all, {
      options: Object.fromEntries(options.filter(([, value]) => value !== null)),
      references,
    });
  }
}

interface Written extends Pick<Config, "files" | "include" | "exclude"> {
  extends?: string | string[];
  compilerOptions?: Config["options"];
  references?: { path: string }[];
}

function parsed(text: string, file: string): Written {
  try {
    return Object(JSON.parse(text.trim() || "{}"));
  } catch (error) {
    throw new SyntaxError(`${file}: ${(error as Error).message}`);
  }
}

function includes({ files = [], include = [], exclude = [] }: Config, path: string): boolean {
  const covers = (pattern: string): boolean => picomatch([pattern, join(pattern, "**")], { dot: true })(path);
  return files.includes(path) || (include.some(covers) && !exclude.some(covers));
}
