// Finds and evaluates a package's config, and those of the projects that it lists.
import { basename, dirname, resolve } from "node:path";
import type { Loader } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";
import { isGlob, matcher } from "../globs";
import type { Invocation } from "../runner";
import { type CommandLine, readCommandLine } from "./command-line";
import { type Config, type ConfigEnv, mergeConfig, type TestConfig } from "./config";
import { configLoader } from "./config-loader";
import { foldersUpFrom } from "./defaults";
import { applyPlugins, type Plugged } from "./plugins";

/** A config file, a folder without one, or the place of an inline config in the list of projects. */
export type Origin = string | number;

export interface Project extends Plugged {
  config: Config & { root: string; test: TestConfig };
  /** Undefined for the package's own config. */
  origin?: Origin;
}

const extensions: string[] = ["ts", "mts", "cts", "js", "mjs", "cjs"];
const named = (stems: string[], endings: string[]): string[] =>
  stems.flatMap((stem) => endings.map((ending) => `${stem}.${ending}`));
const configNames: string[] = named(["vitest.config", "vite.config"], extensions);
const workspaceNames: string[] = named(["vitest.workspace", "vitest.projects"], [...extensions, "json"]);

export class Projects {
  readonly line: CommandLine;
  /** The .env files that the guard kept back. */
  readonly withheld: Set<string> = new Set();
  #node: Node;
  #major: number;
  #root: string;
  #loader: Loader;
  #env: ConfigEnv;
  #main?: Project;

  constructor(node: Node, { root, args, inferred }: Invocation, major: number) {
    this.line = readCommandLine(inferred ? [] : args);
    this.#node = node;
    this.#major = major;
    this.#root = resolve(root, this.line.root ?? ".");
    this.#loader = configLoader(node, this.#root, major, this.withheld);
    this.#env = { command: "serve", mode: this.line.mode };
    Object.assign(node.process.env, { VITEST: "true", TEST: "true", NODE_ENV: node.process.env.NODE_ENV ?? "test" });
  }

  /** The package's own config, or the project that comes from `origin`. */
  async load(origin?: Origin): Promise<Project> {
    if (origin === undefined) {
      this.#main ??= await this.#finish(await this.#own(), this.#root);
      return this.#main;
    }
    if (typeof origin === "string") {
      const isFile = (await this.#node.fs.promises.stat(origin)).isFile();
      const config = isFile ? await this.#evaluate<Config>(origin) : {};
      return this.#finish(config, isFile ? dirname(origin) : origin, origin);
    }
    const { root } = (await this.load()).config;
    const inline = await this.#value<Config>((await this.#listed())?.[origin]);
    const { extends: parent = this.#major >= 5 } = inline;
    const base = typeof parent === "string" ? await this.#evaluate<Config>(resolve(root, parent)) : undefined;
    const { test, ...inherited } = base ?? (parent ? await this.#own() : {});
    const { name: _name, projects: _projects, workspace: _workspace, root: _root, ...shared } = test ?? {};
    if (!base) shared.globalSetup = undefined;
    return this.#finish(mergeConfig<Config>({ ...inherited, root: undefined, test: shared }, inline), root, origin);
  }

  /** Undefined when the package lists no projects. `sources` are its files. */
  async origins(root: string, sources: string[]): Promise<Origin[] | undefined> {
    const listed = await this.#listed();
    if (!listed) return undefined;
    const texts = listed.filter((entry) => typeof entry === "string").map((text) => text.replace("<rootDir>", root));
    const isPattern = (text: string): boolean => isGlob(text) || text.startsWith("!");
    const matches = matcher(root, texts.filter(isPattern), { dot: true });
    const paths = new Set(texts.filter((text) => !isPattern(text)).map((text) => resolve(root, text)));
    for (const path of new Set(sources.flatMap(foldersUpFrom))) if (path !== root && matches(path)) paths.add(path);
    const found = await Promise.all([...paths].map(async (path) => (await this.#find([path], configNames)) ?? path));
    return [...new Set(found), ...listed.flatMap((entry, index) => (typeof entry === "string" ? [] : [index]))];
  }

  /** What `--project` knows a project by. */
  async nameOf({ config, origin }: Project): Promise<string> {
    const { name } = config.test;
    if (name) return typeof name === "string" ? name : name.label;
    if (typeof origin !== "string") return String(origin ?? "");
    const manifest = await this.#find([config.root], ["package.json"]);
    return (manifest && (await this.#evaluate<{ name?: string }>(manifest)).name) || basename(config.root);
  }

  async #own(): Promise<Config> {
    const folders = this.#major < 5 ? foldersUpFrom(this.#root) : [this.#root];
    const file = this.line.config ? resolve(this.#root, this.line.config) : await this.#find(folders, configNames);
    return file ? this.#evaluate(file) : {};
  }

  async #listed(): Promise<unknown[] | undefined> {
    const { projects, workspace } = (await this.load()).config.test;
    if (projects || this.#major >= 4) return projects;
    if (Array.isArray(workspace)) return workspace;
    const file = workspace ? resolve(this.#root, workspace) : await this.#find([this.#root], workspaceNames);
    return file ? this.#evaluate(file) : undefined;
  }

  async #find(folders: string[], names: string[]): Promise<string | undefined> {
    for (const folder of folders) {
      const entries = await this.#node.fs.promises.readdir(folder).catch((): string[] => []);
      const name = names.find((name) => entries.includes(name));
      if (name) return resolve(folder, name);
    }
  }

  async #evaluate<Value>(file: string): Promise<Value> {
    return this.#value((await this.#loader.import(file)).default, file);
  }

  async #value<Value>(exported: unknown, source: string = "A project's config"): Promise<Value> {
    const given = await exported;
    const value = typeof given === "function" ? await given(this.#env) : given;
    if (typeof value !== "object" || !value) throw new Error(`${source} must export or return an object.`);
    return value;
  }

  async #finish(given: Config, folder: string, origin?: Origin): Promise<Project> {
    const { config, ...plugged } = await applyPlugins({ ...given }, this.#env);
    const test = mergeConfig(config.test ?? {}, this.line.overrides);
    const root = this.line.root && origin === undefined ? folder : resolve(folder, test.root ?? config.root ?? ".");
    return { ...plugged, origin, config: { ...config, root, mode: this.line.mode, test } };
  }
}
