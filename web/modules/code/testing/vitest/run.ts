// Runs one file with Vitest's own code, which is given the state that its worker would have.
import { syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";
import timers from "node:timers";
import timersPromises from "node:timers/promises";
import util from "node:util";
import * as vitest from "vitest";
import { loadSnapshotSerializers, SpyModule, setSafeTimers, startTests } from "vitest/internal/browser";
import type { Loader } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";
import { failureOf } from "../failure";
import { watchingSetup } from "../global-setup";
import { namePattern } from "../names";
import { reporterOf } from "../reporter";
import type { RunRequest } from "../runner";
import { installDefines, installEnv, installEnvironment, setUpGlobally } from "./environment";
import { type CreateMock, Mocker } from "./mocker";
import { useOlderApi } from "./older";
import { useOlderSpies } from "./older-spies";
import { ReportingRunner } from "./reporting";
import { rulesOf } from "./rules";
import { type Settings, toRegExp } from "./settings";
import { type SnapshotResult, snapshotEvents, snapshotOptions } from "./snapshots";

type RuntimeConfig = ConstructorParameters<typeof vitest.TestRunner>[0];

const globalNames: string[] =
  "suite test describe it chai expect assert expectTypeOf assertType vitest vi beforeAll afterAll beforeEach afterEach onTestFinished onTestFailed aroundEach aroundAll".split(
    " ",
  );
const { setTimeout } = timers;

export async function run(node: Node, request: RunRequest<Settings>): Promise<void> {
  const { settings, files, inferred } = request;
  const { root, major, runtime } = settings;
  const [file] = files;
  const fail = (thrown: unknown): void => node.report({ type: "error", file, failure: failureOf(thrown) });
  const metaEnv = installEnv(node, settings);
  guardProcess(node, (error) => runtime.dangerouslyIgnoreUnhandledErrors || fail(error));

  const api: Record<string, unknown> = { ...vitest };
  const createMock = SpyModule.createMockInstance as CreateMock;
  const mocker = new Mocker(node, root, () => loader, major < 4 ? useOlderSpies(major, createMock) : createMock);
  const rules = await rulesOf(node, request, () => loader);
  const meta = { env: metaEnv };
  const loader: Loader = node.loader({
    ...rules,
    modules: {
      vitest: () => api,
      "node:test": () => withPlainSuites(node),
      "vitest/globals": () => ({}),
      "vitest/suite": () => ({ ...vitest.TestRunner }),
    },
    meta: (path) => ({ ...meta, vitest: path === file ? api : undefined }),
    mock: (asked) => mocker.standIn(asked),
  });
  const locate = async (name: string): Promise<string> =>
    (await loader.locate(resolve(root, name))) ?? (await loader.locate(name)) ?? resolve(root, name);
  const [source, setupFiles, snapshotSerializers] = await Promise.all([
    node.fs.promises.readFile(file, "utf8"),
    Promise.all(settings.setupFiles.map(locate)),
    Promise.all(settings.snapshots.serializers.map(locate)),
  ]);
  const setupLoader = node.loader({ ...rules, meta: () => meta, ...watchingSetup(node, Boolean(settings.several)) });
  const teardowns = await setUpGlobally(node, setupLoader, settings);
  const environment = await installEnvironment(node, loader, settings, source, teardowns);
  Object.assign(meta, installDefines(settings));

  const config = {
    expect: {},
    tags: [],
    strictTags: true,
    taskTitleValueFormatTruncate: 40,
    ...JSON.parse(JSON.stringify(runtime)),
    root,
    name: settings.name,
    setupFiles,
    snapshotSerializers,
    testNamePattern: wantedNames(request),
    snapshotOptions: snapshotOptions(node, request),
    benchmark: {},
    experimental: { viteModuleRunner: true, importDurations: { limit: 0 } },
    _diffOptions: { expand: false, contextLines: 2 },
  } as RuntimeConfig;
  const cleanups: (() => unknown)[] = [];
  const state = {
    config,
    metaEnv,
    filepath: file,
    environment: { name: environment },
    ctx: { pool: "threads", config },
    providedContext: settings.provide,
    durations: { fetch: 0 },
    onCleanup: (cleanup: () => unknown): void => void cleanups.push(cleanup),
    rpc: {
      snapshotSaved(result: SnapshotResult): void {
        for (const event of snapshotEvents(result, major)) node.report(event);
      },
    },
  };
  const hidden = {
    worker: state,
    mocker,
    index: api,
    required: { util, timers, timersPromises, syncBuiltinESMExports },
  };
  for (const [name, value] of Object.entries(hidden))
    Object.defineProperty(globalThis, `__vitest_${name}__`, { value });
  setSafeTimers();
  Object.assign(vitest.chai.config, runtime.chaiConfig);
  vitest.expect.setState({ environment });
  vitest.vi.resetModules = () => {
    loader.reset();
    return vitest.vi;
  };
  vitest.vi.dynamicImportSettled = () => nextTurn().then(() => loader.importsSettled());

  const runner = Object.assign(new ReportingRunner(reporterOf(node), config), {
    importFile: (path: string) => loader.import(path),
    trace: (_name: string, ...rest: unknown[]) => (rest.at(-1) as () => unknown)(),
    onTestAnnotate: async (_test: unknown, annotation: unknown) => annotation,
    onTestArtifactRecord: async (_test: unknown, artifact: unknown) => artifact,
  });
  if (major < 5) Object.assign(api, useOlderApi(major, runner));
  if (runtime.globals) Object.assign(globalThis, Object.fromEntries(globalNames.map((name) => [name, api[name]])));
  await loadSnapshotSerializers(config, { import: (path) => loader.import(path) });

  const fileTags = [...source.matchAll(/(?:\/\/|\*) *@module-tag +([\w/-]+)/g)].map(([, tag]) => tag);
  for (const result of await startTests([{ filepath: file, fileTags }], runner as never)) runner.reportRest(result);
  vitest.vi.useRealTimers().restoreAllMocks();
  for (const teardown of [...cleanups, ...teardowns.reverse()]) await teardown();
  // A rejection is found unhandled only in the next turn. Where no runner is set up, a timer's error counts too.
  await (inferred ? node.loop.drained(2000) : nextTurn());
}

/** Editors import `describe` from node:test by mistake. Node runs its body at once, so Vitest gets the tests in it. */
function withPlainSuites(node: Node): object {
  const describe = (...args: unknown[]): unknown => args.find((arg) => typeof arg === "function")?.();
  return { ...(node.builtin("node:test") as object), describe, suite: describe };
}

function nextTurn(): Promise<void> {
  return new Promise((done) => setTimeout(done, 1));
}

function guardProcess({ process }: Node, unhandled: (error: unknown) => void): void {
  for (const event of ["uncaughtException", "unhandledRejection"]) {
    // A test that listens for these itself is taken to handle them.
    process.on(event, (error) => process.listenerCount(event) > 1 || unhandled(error));
  }
  process.exit = (code = process.exitCode ?? 0): never => {
    throw new Error(`process.exit unexpectedly called with "${code}"`);
  };
}

function wantedNames({ name, settings: { testNamePattern, major } }: RunRequest<Settings>): RegExp | undefined {
  if (name) return namePattern(name);
  if (!testNamePattern) return undefined;
  const { source, flags } = toRegExp(testNamePattern);
  // Titles used to be joined by spaces.
  return new RegExp(major < 5 ? source.replaceAll(" ", "(?: > | )") : source, flags);
}
