// Which settings could change a verdict, and are not followed.
import type { NotRun } from "../runner";
import { aliasList } from "./config";
import type { Project } from "./projects";
import { runtimeKeys } from "./settings";

const honoured: string =
  "include exclude includeSource dir root name projects workspace setupFiles globalSetup provide environment environmentOptions environmentMatchGlobs alias env css deps server update testNamePattern snapshotFormat snapshotSerializers resolveSnapshotPath coverage typecheck browser";
const harmless: string =
  "reporters outputFile silent watch watchExclude watchTriggerPatterns forceRerunTriggers ui open api uiBase cache pool poolOptions poolMatchGlobs isolate threads singleThread maxThreads minThreads useAtomics maxWorkers minWorkers fileParallelism vmMemoryLimit bail teardownTimeout slowTestThreshold logHeapUsage hideSkippedTests disableConsoleIntercept printConsoleTrace onConsoleLog onStackTrace diff expandSnapshotDiff includeTaskLocation benchmark attachmentsDir transformMode testTransformMode fsModuleCache detectAsyncLeaks experimental";
const known: Set<string> = new Set([...honoured.split(" "), ...harmless.split(" "), ...runtimeKeys]);
const thresholds: string[] = ["thresholds", "lines", "functions", "branches", "statements", "100"];

/** For a project of several files. What they would share depends on which worker takes which. */
export function unshared({ config: { test } }: Project): NotRun[] {
  const pools: unknown[] = Object.values(Object(Reflect.get(test, "poolOptions")));
  if (![test, ...pools].some((options) => String(Object(options).isolate) === "false")) return [];
  return [
    { setting: "test.isolate", reason: "Each file had a sandbox of its own, so none saw what another left behind." },
  ];
}

export function unhonoured({ config, unrun }: Project): NotRun[] {
  const { test } = config;
  const { coverage = {}, typecheck, experimental } = test;
  const aliases = [...aliasList(test.alias), ...aliasList(config.resolve?.alias)];
  const unknown = Object.entries(test).filter(([key, value]) => !known.has(key) && value != null && value !== false);
  const rows: [string, unknown, string?][] = [
    ...unknown.map(([key]): [string, boolean] => [`test.${key}`, true]),
    ...unrun.map((name): [string, boolean, string] => [`plugins: ${name}`, true, "This plugin needs Vite itself."]),
    ["test.typecheck", typecheck?.enabled, "Types are not checked here. Use the check tool."],
    ["test.browser", test.browser?.enabled, "Browser Mode needs a browser of its own, so its tests were left out."],
    [
      "test.coverage.thresholds",
      coverage.enabled && thresholds.some((key) => key in coverage),
      "Coverage is not measured here.",
    ],
    ["test.experimental.viteModuleRunner", experimental?.viteModuleRunner === false],
    ["test.deps.interopDefault", test.deps?.interopDefault === false],
    ["test.retry.condition", typeof Object(test.retry).condition === "object"],
    ["test.snapshotFormat.compareKeys", typeof test.snapshotFormat?.compareKeys === "function"],
    ["resolve.alias", aliases.some((alias) => "customResolver" in alias || typeof alias.replacement !== "string")],
  ];
  return rows
    .filter(([, applies]) => applies)
    .map(([setting, , reason = "This setting is not honoured here."]) => ({ setting, reason }));
}
