// Reads the files that configure a project.
import { dirname, join, resolve } from "node:path";
import type { Loader } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";
import { configModules } from "./presets";

export interface Manifest {
  version?: string;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  jest?: unknown;
  babel?: unknown;
}

export class ProjectFiles {
  readonly node: Node;
  readonly loader: Loader;

  constructor(node: Node, root: string) {
    this.node = node;
    this.loader = node.loader({ preset: "tsx", root, modules: configModules });
  }

  /** Those of `names` that are in the folder, as paths. */
  present(folder: string, names: string[]): Promise<string[]> {
    const paths = names.map((name) => join(folder, name));
    return this.node.settled(() => paths.filter((path) => this.node.fs.existsSync(path)));
  }

  async manifest(folder: string): Promise<Manifest> {
    const [path] = await this.present(folder, ["package.json"]);
    return path ? ((await this.value(path)) as Manifest) : {};
  }

  /** What a script exports, or what a file of JSON holds, which may have comments and bare keys. */
  async value(path: string): Promise<unknown> {
    if (/\.[cm]?[jt]s$/.test(path)) return defaultOf(defaultOf(await this.loader.import(path)));
    const text = await this.node.fs.promises.readFile(path, "utf8");
    try {
      return new Function(`return (${text.trim() || "{}"}\n)`)();
    } catch (error) {
      throw new SyntaxError(`${path} is not valid JSON: ${(error as Error).message}`);
    }
  }

  /** The version that is installed for a folder. */
  async installed(name: string, folder: string): Promise<string | undefined> {
    const [path] = await this.present(folder, [`node_modules/${name}/package.json`]);
    if (path) return ((await this.value(path)) as Manifest).version;
    return folder === "/" ? undefined : this.installed(name, dirname(folder));
  }

  /** The major version that is installed, or else declared here or in a folder above. */
  async major(name: string, folder: string): Promise<number | undefined> {
    const { dependencies, devDependencies } = await this.manifest(folder);
    const version = (await this.installed(name, folder)) ?? devDependencies?.[name] ?? dependencies?.[name];
    const digits = version?.match(/\d+/)?.[0];
    if (digits) return Number(digits);
    return folder === "/" ? undefined : this.major(name, dirname(folder));
  }

  async compilerOptions(path: string, within: string[] = []): Promise<Record<string, unknown>> {
    if (within.includes(path) || (await this.present("/", [path])).length === 0) return {};
    const config = (await this.value(path)) as { extends?: string | string[]; compilerOptions?: object };
    const options = {};
    for (const base of [config.extends ?? []].flat()) {
      const file = base.endsWith(".json") ? base : `${base}.json`;
      const found = base.startsWith(".") ? resolve(dirname(path), file) : await this.loader.locate(file, path);
      if (found) Object.assign(options, await this.compilerOptions(found, [...within, path]));
    }
    return { ...options, ...config.compilerOptions };
  }
}

export function defaultOf(exports: unknown): unknown {
  return (exports as { default?: unknown } | undefined)?.default ?? exports;
}
