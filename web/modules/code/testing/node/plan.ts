// The files that `node --test` would run, and the flags that it is given.
import type { Node } from "../../runtime/node";
import { readFlags } from "../flags";
import { absolute, isGlob, isWithin, matcher } from "../globs";
import { harmlessNodeFlags, type Preloads, preloadsOf } from "../preloads";
import type { NotRun, Plan, PlanRequest } from "../runner";
import type { Filter } from "./filter";
import { asNodeArgs } from "./starters";

export interface Settings extends Preloads {
  filter: Filter;
  timeout?: number;
  mocksModules: boolean;
  forcesExit: boolean;
  envFiles: string[];
  conditions: string[];
  /** Whether NODE_ENV is "test", which Node itself does not set. */
  setsMode: boolean;
}

const usualFiles: string = "**/{test,test/**/*,test-*,*[._-]test}.{js,mjs,cjs,ts,mts,cts}";
const harmlessSwitches: string[] = [
  ...harmlessNodeFlags,
  "test",
  "experimentalTestCoverage",
  "experimentalTestSnapshots",
  "watch",
];
const harmlessValues: string[] = [
  ...["testReporter", "testReporterDestination", "testConcurrency", "testCoverageInclude", "testCoverageExclude"],
  ...["disableWarning", "maxOldSpaceSize"],
];

export async function plan(node: Node, request: PlanRequest): Promise<Plan<Settings>> {
  const { root, candidates, named, inferred } = request;
  const { args, notRun: unstarted } = asNodeArgs(
    request.args,
    candidates.some((file) => /\.(test|spec)\.[cm]?ts$/.test(file)),
  );
  const { options, positionals, notRun } = readFlags(args, {
    boolean: [
      ...harmlessSwitches,
      "testOnly",
      "testForceExit",
      "experimentalTestModuleMocks",
      "experimentalTransformTypes",
    ],
    number: ["testTimeout"],
    array: [
      "require",
      "import",
      "loader",
      "testNamePattern",
      "testSkipPattern",
      "envFile",
      "envFileIfExists",
      "conditions",
    ],
    harmless: [...harmlessSwitches, ...harmlessValues],
    alias: { r: "require", C: "conditions", "experimental-loader": "loader" },
  });
  const lists = options as Record<string, string[] | undefined>;
  const loaders = (lists.loader ?? []).map((name) => `--loader=${name}`);
  const { notRun: unloaded, ...preloads } = await preloadsOf(
    node,
    request,
    [...(lists.require ?? []), ...(lists.import ?? [])],
    loaders,
  );
  const optional = await node.settled(() => (lists.envFileIfExists ?? []).filter((path) => node.fs.existsSync(path)));
  const settings: Settings = {
    ...preloads,
    // With nothing to say how the project compiles its tests, they may be written for any of the usual ways.
    ...(inferred && { preset: "script" }),
    ...(options.experimentalTransformTypes === true && { transformsTypes: true }),
    filter: {
      only: options.testOnly === true,
      namePatterns: lists.testNamePattern,
      skipPatterns: lists.testSkipPattern,
    },
    timeout: options.testTimeout as number | undefined,
    mocksModules: inferred || options.experimentalTestModuleMocks === true,
    forcesExit: options.testForceExit === true,
    envFiles: [...(lists.envFile ?? []), ...optional],
    setsMode: inferred || request.args.includes("--starter=bnt"),
    conditions: lists.conditions ?? [],
  };

  const unfound: NotRun[] = [];
  const find = async (pattern: string): Promise<string[]> => {
    const path = absolute(root, pattern);
    const matched = candidates.filter(isGlob(pattern) ? matcher(root, [pattern]) : (file) => file === path);
    if (matched.length > 0) return matched;
    // Node 20 takes a folder, which later versions refuse.
    const inside = candidates.filter((file) => isWithin(path, file)).filter(matcher(root, [usualFiles]));
    if (inside.length > 0) return inside;
    // A file in node_modules or with no extension is no candidate.
    const file = await node.settled(() =>
      [path, `${path}.js`].find((file) => node.fs.statSync(file, { throwIfNoEntry: false })?.isFile()),
    );
    if (!file) unfound.push({ setting: pattern, reason: "No file matches this." });
    return file ? [file] : [];
  };
  // Without --test, Node runs one file, and the words after it are that file's.
  const patterns = args.includes("--test") ? positionals : positionals.slice(0, 1);
  let files = candidates.filter(matcher(root, [usualFiles]));
  if (named || inferred) files = named ? [named] : candidates;
  else if (patterns.length > 0) files = [...new Set((await Promise.all(patterns.map(find))).flat())].sort();
  return {
    groups: files.map((file) => ({ files: [file], settings })),
    notRun: [...unstarted, ...notRun, ...unloaded, ...unfound],
  };
}
