// Mocha's settings, and the files that it would load.
import { load } from "js-yaml";
import stripJsonComments from "strip-json-comments";
import type { Node } from "../../runtime/node";
import { type CommandLine, type Flags, readFlags } from "../flags";
import { absolute, isGlob, isWithin, matcher } from "../globs";
import { harmlessNodeFlags, type Preloads, preloadsOf } from "../preloads";
import type { Plan, PlanRequest } from "../runner";

export interface Settings extends Preloads {
  /** For Mocha's constructor. */
  options: Record<string, unknown>;
  /** Those of `--file`, which load first whatever else runs. */
  first: string[];
}

const looks: string[] = ["color", "diff", "fullTrace", "growl", "inlineDiffs", "parallel", "posixExitCodes", "watch"];
const flags: Flags = {
  boolean: [
    ...["allowUncaught", "asyncOnly", "bail", "checkLeaks", "delay", "exit", "failHookAffectedTests", "failZero"],
    ...["forbidOnly", "forbidPending", "invert", "recursive", "sort", "experimentalTransformTypes"],
    ...looks,
    ...harmlessNodeFlags,
  ],
  string: ["config", "package", "opts", "fgrep", "grep", "timeout", "ui"],
  number: ["retries"],
  array: ["extension", "file", "global", "ignore", "import", "loader", "nodeOption", "require", "spec"],
  harmless: [
    ...["$schema", "C", "jobs", "reporter", "reporterOption", "reporterOptions", "slow"],
    ...["watchExtensions", "watchFiles", "watchIgnore"],
    ...looks,
    ...harmlessNodeFlags,
  ],
  alias: {
    ...{ A: "asyncOnly", b: "bail", c: "color", colors: "color", f: "fgrep", g: "grep", globals: "global" },
    ...{ exclude: "ignore", i: "invert", j: "jobs", n: "nodeOption", O: "reporterOption", p: "parallel" },
    ...{ R: "reporter", r: "require", s: "slow", S: "sort", t: "timeout", timeouts: "timeout", u: "ui", w: "watch" },
    "experimental-loader": "loader",
  },
};
const configNames: string[] = ["cjs", "js", "mjs", "yaml", "yml", "jsonc", "json"].map((end) => `.mocharc.${end}`);

export async function plan(node: Node, request: PlanRequest): Promise<Plan<Settings>> {
  const { root, candidates, named, inferred } = request;
  const { options: all, positionals, notRun } = await settingsOf(node, request);
  const { extension, file, ignore, import: imports, loader, nodeOption, require, spec, ...options } = all;
  const list = (value: unknown): string[] => (value as string[] | undefined) ?? [];
  const split = (value: unknown): string[] => list(value).flatMap((item) => item.split(/ *, */));
  const nodeArgs = [
    ...list(nodeOption).map((option) => `--${option}`),
    ...(options.experimentalTransformTypes ? ["--experimental-transform-types"] : []),
    ...list(imports).map((name) => `--import=${name}`),
    ...list(loader).map((name) => `--loader=${name}`),
  ];
  const { notRun: unloaded, ...preloads } = await preloadsOf(node, request, list(require), nodeArgs);
  const endings = (extension ? split(extension) : ["js", "cjs", "mjs"]).map((end) => end.replace(/^\.?/, "."));
  const specs = [...positionals, ...list(spec)];
  const ignored = matcher(root, list(ignore));
  const found: string[] = [];
  for (const pattern of named || inferred ? [] : specs.length ? specs : ["test"]) {
    const files = await lookUp(node, request, pattern, endings, !!options.recursive);
    if (!files.length && specs.length) notRun.push({ setting: pattern, reason: "No file matches this pattern." });
    found.push(...files.filter((path) => !ignored(path)));
  }
  if (options.sort) found.sort();
  const first = list(file).map((path) => absolute(root, path));
  const files = named ? [named] : inferred ? candidates : [...new Set(found)];
  const settings: Settings = {
    ...preloads,
    ...(inferred && { preset: "script" }),
    first,
    options: { ...options, global: split(options.global), ...(options.timeout === "false" && { timeout: 0 }) },
  };
  // With nothing to say that they share a process, each file gets its own, as under the other runners.
  const groups = inferred ? files.map((path) => [path]) : files.length ? [files] : [];
  return { groups: groups.map((files) => ({ files, settings })), notRun: [...notRun, ...unloaded] };
}

/** The command line wins over the config file, and that over package.json. Lists are joined. */
async function settingsOf(node: Node, { root, args, env }: PlanRequest): Promise<CommandLine> {
  const lines = [args, (env.MOCHA_OPTIONS ?? "").split(/\s+/).filter(Boolean)].map((words) => readFlags(words, flags));
  const { config, package: manifest = "package.json", opts = "test/mocha.opts" } = lines[0]?.options ?? {};
  const read = (name: unknown): Promise<string | undefined> =>
    node.settled(() => {
      const path = absolute(root, String(name));
      return node.fs.existsSync(path) ? node.fs.readFileSync(path, "utf8").replace(/^\ufeff/, "") : undefined;
    });
  const path = config === undefined ? await nearestConfig(node, root) : config && absolute(root, String(config));
  const { mocha, devDependencies } = JSON.parse((await read(manifest)) ?? "{}");
  for (const settings of [path && (await configAt(node, String(path))), mocha])
    lines.push(readFlags(asArguments(Object(settings || {})), flags));
  // Mocha 8 stopped reading this file.
  if (/^\D*[1-7](\.|$)/.test(devDependencies?.mocha ?? ""))
    lines.push(readFlags(((await read(opts)) ?? "").replace(/^#.*$/gm, "").split(/\s+/).filter(Boolean), flags));
  const options: Record<string, unknown> = {};
  for (const [name, value] of lines.flatMap((line) => Object.entries(line.options)))
    options[name] = Array.isArray(value) ? [options[name] ?? [], value].flat() : (options[name] ?? value);
  return {
    options,
    positionals: lines.flatMap((line) => line.positionals),
    notRun: lines.flatMap((line) => line.notRun),
  };
}

function nearestConfig(node: Node, root: string): Promise<string | undefined> {
  const folders = root.split("/").map((_, up) => absolute(root, "../".repeat(up)));
  const paths = folders.flatMap((folder) => configNames.map((name) => absolute(folder, name)));
  return node.settled(() => paths.find(node.fs.existsSync));
}

async function configAt(node: Node, path: string): Promise<unknown> {
  if (/\.[cm]?js$/.test(path)) {
    const exported = await node.loader({ preset: "node" }).import(path);
    return exported.default ?? exported;
  }
  const text = (await node.fs.promises.readFile(path, "utf8")).replace(/^\ufeff/, "");
  return /\.ya?ml$/.test(path) ? load(text) : JSON.parse(stripJsonComments(text));
}

function asArguments(config: Record<string, unknown>): string[] {
  const given = Object.entries(config).filter(([, value]) => value !== undefined && value !== null);
  return given.flatMap(([name, value]) =>
    [value].flat().map((item) => (item === false ? `--no-${name}` : `--${name}=${item}`)),
  );
}

async function lookUp(
  node: Node,
  { root, candidates }: PlanRequest,
  pattern: string,
  endings: string[],
  recursive: boolean,
): Promise<string[]> {
  const path = absolute(root, pattern);
  const inOrder = (files: string[]): string[] => files.sort((a, b) => a.localeCompare(b, "en"));
  if (isGlob(pattern)) return inOrder(candidates.filter(matcher(root, [pattern])));
  const stats = await node.fs.promises.stat(path).catch(() => undefined);
  if (!stats) return candidates.filter((file) => endings.some((end) => file === path + end));
  if (!stats.isDirectory()) return [path];
  return candidates.filter(
    (file) =>
      isWithin(path, file) &&
      (recursive || absolute(file, "..") === path) &&
      !/\/\.[^/]*$/.test(file) &&
      endings.some((end) => file.endsWith(end)),
  );
}
