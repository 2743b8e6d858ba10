// AVA's settings, and the files that it would run.
import type { Node } from "../../runtime/node";
import { readFlags } from "../flags";
import { absolute, isWithin, matcher } from "../globs";
import { type Preloads, preloadsOf } from "../preloads";
import type { Plan, PlanRequest } from "../runner";

interface Config {
  files?: string[];
  match?: string | string[];
  extensions?: string[] | Record<string, unknown>;
  require?: string | (string | [string, ...unknown[]])[];
  nodeArguments?: string | string[];
  environmentVariables?: Record<string, string>;
  typescript?: { extensions?: string[] };
  failFast?: boolean;
  failWithoutAssertions?: boolean;
  serial?: boolean;
  snapshotDir?: string;
  timeout?: string | number;
  updateSnapshots?: boolean;
}

export type Settings = Preloads & { config: Config };

const honoured: string[] = [
  ...["files", "match", "extensions", "require", "nodeArguments", "environmentVariables", "failFast"],
  ...["failWithoutAssertions", "serial", "snapshotDir", "timeout", "updateSnapshots"],
];
const harmless: string[] = [
  ...["cache", "color", "concurrency", "tap", "verbose", "watch", "watchMode", "workerThreads", "sortTestFiles"],
  ...["ignoredByWatcher", "utilizeParallelBuilds"],
];
const defaults: string[] = [
  ...["test.*", "{src,source}/test.*", "**/__tests__/**", "**/*.{spec,test}.*", "**/test-*", "**/{test,tests}/**/*"],
  "!**/__tests__/**/__{helper,fixture}?(s)__/**",
  "!**/test?(s)/**/{helper,fixture}?(s)/**",
];

export async function plan(node: Node, request: PlanRequest): Promise<Plan<Settings>> {
  const { root, candidates, named, inferred } = request;
  const { options, positionals, notRun } = readFlags(request.args, {
    boolean: ["failFast", "serial", "updateSnapshots", "color", "tap", "verbose", "watch", "workerThreads"],
    string: ["config", "nodeArguments", "timeout"],
    array: ["match"],
    harmless,
    alias: { c: "concurrency", m: "match", s: "serial", t: "tap", T: "timeout", u: "updateSnapshots", v: "verbose" },
  });
  const { config: path, ...given } = options;
  const config: Config = { ...(await configOf(node, root, path as string | undefined)), ...given };
  for (const setting of Object.keys(config).filter((key) => !honoured.includes(key) && !harmless.includes(key)))
    notRun.push({ setting: `ava.${setting}`, reason: "This setting is not honoured here." });
  const required = [config.require ?? []].flat().map((entry) => (Array.isArray(entry) ? entry[0] : entry));
  const nodeArgs = [config.nodeArguments ?? []].flat().flatMap((words) => words.split(/\s+/));
  const { notRun: unloaded, ...preloads } = await preloadsOf(node, request, required, nodeArgs);
  if (config.typescript || inferred) preloads.preset = "tsx";

  const { extensions = ["js", "cjs", "mjs"], typescript } = config;
  const endings = Array.isArray(extensions) ? [...extensions] : Object.keys(extensions);
  if (typescript) endings.push(...(typescript.extensions ?? ["ts", "cts", "mts"]));
  const own = (config.files ?? []).flatMap((pattern) => [pattern, `${pattern.replace(/\/$/, "")}/**`]);
  const patterns = own.every((pattern) => pattern.startsWith("!")) ? [...defaults, ...own] : own;
  const isTest = matcher(root, patterns);
  const isAsked = matcher(root, positionals);
  const chosen = (file: string): boolean =>
    endings.some((end) => file.endsWith(`.${end}`)) &&
    // One underscore marks a file or a folder as support for tests.
    !/\/_(?!_)|\.d\.[cm]?ts$/.test(file.slice(root.length - 1)) &&
    isTest(file) &&
    (!positionals.length || isAsked(file) || positionals.some((asked) => isWithin(absolute(root, asked), file)));
  const files = named ? [named] : inferred ? candidates : candidates.filter(chosen);
  const settings = { ...preloads, config: JSON.parse(JSON.stringify(config)) };
  return { groups: files.map((file) => ({ files: [file], settings })), notRun: [...notRun, ...unloaded] };
}

async function configOf(node: Node, root: string, given: string | undefined): Promise<Config> {
  const names = [given ?? ["js", "cjs", "mjs"].map((end) => `ava.config.${end}`), "package.json"].flat();
  const paths = names.map((name) => absolute(root, name));
  const path = given ? paths[0] : await node.settled(() => paths.find(node.fs.existsSync));
  if (!path) return {};
  if (path.endsWith("/package.json"))
    return JSON.parse((await node.fs.promises.readFile(path, "utf8")).replace(/^\ufeff/, "")).ava ?? {};
  const { default: exported } = await node.loader({ preset: "script", root }).import(path);
  return typeof exported === "function" ? exported({ projectDir: root }) : (exported as Config);
}
