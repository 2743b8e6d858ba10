// Chooses a package's runners: by its test script, else its config, else its dependencies, else its tests' imports.
import { absolute } from "../globs";
import type { RunnerName } from "../runner";
import { type Package, type Project, sourceFile, testFile } from "./project";
import { type Steps, stepsOf } from "./scripts";

const scriptEnds: string[] = ["js", "cjs", "mjs", "ts", "cts", "mts"];
const configs: [RunnerName, string[]][] = [
  ["vitest", ["config", "workspace"].flatMap((kind) => scriptEnds.map((end) => `vitest.${kind}.${end}`))],
  ["jest", [...scriptEnds, "json"].map((end) => `jest.config.${end}`)],
  ["mocha", ["js", "cjs", "mjs", "yaml", "yml", "json", "jsonc"].map((end) => `.mocharc.${end}`)],
  ["ava", ["js", "cjs", "mjs"].map((end) => `ava.config.${end}`)],
];
const dependencies: RunnerName[] = ["vitest", "jest", "mocha", "ava"];
const imported: Map<string, RunnerName> = new Map([
  ["node:test", "node"],
  ["vitest", "vitest"],
  ["@jest/globals", "jest"],
  ["mocha", "mocha"],
  ["ava", "ava"],
  ["tape", "tape"],
]);
const foreign: RegExp = /^(@playwright\/test|bun:test|uvu|tap|qunit|jasmine|cypress|@japa\/runner|zora)$/;
const testPlace: RegExp = /\/(tests?|__tests__)\/|\/test(-[^/]*)?\.\w+$/;

/** What `npm init` writes says nothing. */
export function hasTestScript({ scripts }: Package): boolean {
  return !!scripts.test?.trim() && !scripts.test.includes("no test specified");
}

export function configured(project: Project, { root, manifest }: Package): RunnerName[] {
  const has = ([runner, names]: [RunnerName, string[]]): boolean =>
    !!manifest[runner] || names.some((name) => project.has(absolute(root, name)));
  return configs.filter(has).map(([runner]) => runner);
}

export function depended(owner: Package): RunnerName[] {
  return dependencies.filter((runner) => owner.dependencies.includes(runner)).slice(0, 1);
}

/** With no suites, the package leaves its runner to be inferred. */
export async function suitesOf(project: Project, owner: Package): Promise<Steps & { unscripted?: boolean }> {
  const steps: Steps = hasTestScript(owner) ? await stepsOf(project, owner) : { suites: [], notRun: [] };
  if (steps.suites.length) return steps;
  const runners = [configured(project, owner), depended(owner)].find(({ length }) => length) ?? [];
  const suites = runners.map((runner) => ({ runner, root: owner.root, args: [], env: {} }));
  return { ...steps, suites, unscripted: true };
}

export function mayBeTest(path: string): boolean {
  return testFile.test(path) || (sourceFile.test(path) && testPlace.test(path));
}

export interface Guess {
  runner?: RunnerName;
  /** A runner that it imports and that is not here. */
  foreign?: string;
  /** It imports no runner, and any that gives globals would do. */
  global?: boolean;
}

/** What a file's own text says of its runner. Nothing, if it is not a test and not `named` as one. */
export async function guess(project: Project, path: string, named: boolean): Promise<Guess> {
  const certain = named || testFile.test(path);
  if (!named && !mayBeTest(path)) return {};
  // Its runner will say why a file cannot be read.
  const text = await project.read(path).catch(() => "");
  if (!certain && !/^\s*(await )?(test|it|describe|suite|tape)[.(]/m.test(text)) return {};
  const names = [...text.matchAll(/\b(?:from|import|require)\s{0,9}\(?\s{0,9}["']([^"'\n]{1,40})["']/g)].map(
    ([, name]) => name ?? "",
  );
  const runner = names.map((name) => imported.get(name)).find(Boolean);
  const other = names.find((name) => foreign.test(name));
  if (runner || other) return runner ? { runner } : { foreign: other };
  if (/\bjest\.\w+\(/.test(text)) return { runner: "jest", global: true };
  if (/^\s*(before|after|context)\(|\bthis\.timeout\(/m.test(text)) return { runner: "mocha", global: true };
  // Vitest has no `done`, and would pass such a test before it had ended.
  const callback =
    /(\(\s?done\s?(:[^)\n]{0,40})?\)|\bdone)\s?(=>|\{)/.test(text) && !/Promise(<\w+>)?\(\s?\(?done/.test(text);
  return { runner: callback ? "jest" : "vitest", global: true };
}
