// Runs one test file, in the order in which Jest does.
import type { Circus } from "@jest/types";
import { initialize, runAndTransformResultsToJestFormat } from "jest-circus-adapter";
import { extract, parse } from "jest-docblock";
import { buildSnapshotResolver } from "jest-snapshot";
import type { Node } from "../../runtime/node";
import { watchingSetup } from "../global-setup";
import type { RunRequest } from "../runner";
import { openEnvironment, UnknownEnvironment } from "./environment";
import type { Parts } from "./jest-object";
import { hearLastRejections, hearLeftovers } from "./leftovers";
import { openModules } from "./modules";
import { adaptToJasmine, addJasmine, addMatcherAliases } from "./older";
import { defaultOf } from "./project-files";
import { Results } from "./results";
import type { Settings } from "./settings";
import { saveSnapshots } from "./snapshots";

export async function run(node: Node, request: RunRequest<Settings>): Promise<void> {
  const { settings, files } = request;
  const results = new Results(node, files[0], request.name);
  const { env } = node.process;
  Object.assign(env, { ...settings.env, ...env, JEST_WORKER_ID: "1" });
  try {
    await runGlobalHook(node, settings, settings.globalSetup);
    const { exitCode } = node.process;
    await runFile(node, request, results).finally(() => {
      // Under Jest a test has a copy of `process`, and the global hooks have the real one.
      node.process.exitCode = exitCode;
    });
    await runGlobalHook(node, settings, settings.globalTeardown);
  } catch (error) {
    if (error instanceof UnknownEnvironment) node.report({ type: "notRun", file: files[0], reason: error.message });
    else results.error(error);
  }
}

async function runGlobalHook(node: Node, settings: Settings, module: string | undefined): Promise<void> {
  if (!module) return;
  const loader = node.loader({
    preset: "tsx",
    root: settings.rootDir,
    ...watchingSetup(node, Boolean(settings.several)),
  });
  const hook = defaultOf(defaultOf(await loader.import(module)));
  if (typeof hook !== "function") throw new TypeError(`${module} must export a function.`);
  await hook(settings, settings);
}

async function runFile(node: Node, request: RunRequest<Settings>, results: Results): Promise<void> {
  const { settings } = request;
  const [testPath] = request.files;
  const { fs } = node;
  const pragmas = parse(extract(await fs.promises.readFile(testPath, "utf8")));
  const environment = await openEnvironment(node, settings, testPath, pragmas);
  const globals = {};
  const parts = await openModules(node, settings, environment, globals, testPath);
  const { loader, mocks, timers } = parts;
  const { setupFiles, setupFilesAfterEnv, snapshotSerializers, snapshotResolver } = settings;
  const supporting = [
    ...setupFiles,
    ...setupFilesAfterEnv,
    ...snapshotSerializers,
    ...(snapshotResolver ? [snapshotResolver] : []),
  ];
  await loader.readAhead([...supporting, testPath]);
  const localRequire = (path: string): unknown => loader.require(path, undefined, { actual: true });
  const load = (path: string): unknown =>
    settings.esmExtensions ? loader.import(path, undefined, { actual: true }) : localRequire(path);
  const setUp = async (paths: string[], awaitsFunction: boolean): Promise<void> => {
    for (const path of paths) {
      mocks.unmock(path, `${settings.rootDir}/package.json`, true);
      const exported = await load(path);
      if (awaitsFunction && typeof exported === "function") await exported();
    }
  };
  await setUp(setupFiles, settings.major >= 28);

  const config = { ...settings, testMatch: [], prettierPath: null };
  const snapshotPath = (await buildSnapshotResolver(config as never, localRequire as never)).resolveSnapshotPath(
    testPath,
  );
  const hasSnapshots = await node.settled(() => fs.existsSync(snapshotPath) && fs.readFileSync(snapshotPath));
  const globalConfig = {
    ...settings,
    noStackTrace: true,
    // A snapshot is named after the test that runs, which is only known while they take turns.
    maxConcurrency: hasSnapshots ? 1 : settings.maxConcurrency,
    // With "none", Jest 30 refuses the header that earlier versions wrote.
    updateSnapshot: settings.major < 30 ? "new" : settings.updateSnapshot,
  };
  const handleTestEvent = (event: Circus.Event, state: Circus.State): unknown => {
    if (settings.jasmine && event.name === "run_start") adaptToJasmine(state.rootDescribeBlock);
    results.hear(event, state);
    return environment.handleTestEvent?.(event, state);
  };
  const circus = await initialize({
    config,
    globalConfig,
    environment: { global: globalThis, handleTestEvent },
    localRequire,
    parentProcess: node.process,
    runtime: { enterTestCode() {}, leaveTestCode() {} },
    setGlobalsForRuntime: (given: object) => Object.assign(globals, given),
    testPath,
  });
  Reflect.set(circus.snapshotState, "_updateSnapshot", settings.updateSnapshot);
  if (settings.major < 30) addMatcherAliases();
  if (settings.jasmine) addJasmine();
  if (settings.fakeTimers.enableGlobally) timers.fake();
  if (settings.resetModules || settings.clearMocks || settings.resetMocks || settings.restoreMocks) {
    circus.globals.beforeEach(() => resetBetweenTests(settings, parts));
  }

  await setUp(setupFilesAfterEnv, settings.major >= 30);
  await load(testPath);
  await runAndTransformResultsToJestFormat({ config, globalConfig, testPath });
  results.finish();
  await hearLastRejections(node, results);
  timers.real();
  await saveSnapshots(node, request, circus.snapshotState);
  await environment.teardown();
  // A window's timers end with it.
  await hearLeftovers(node, testPath, environment.hasDom ? "dropped" : settings.leftovers, results, parts);
}

function resetBetweenTests(settings: Settings, { mocker, mocks, timers }: Parts): void {
  if (settings.resetModules) mocks.reset();
  if (settings.clearMocks) mocker.clearAllMocks();
  if (settings.resetMocks) mocker.resetAllMocks();
  if (settings.resetMocks && settings.fakeTimers.enableGlobally && settings.fakeTimers.legacyFakeTimers) timers.fake();
  if (settings.restoreMocks) mocker.restoreAllMocks();
}
