// Which files Jest would run, and with what settings.
import type { Node } from "../../runtime/node";
import { isWithin } from "../globs";
import { preloadsOf } from "../preloads";
import type { NotRun, Plan, PlanRequest } from "../runner";
import { readCommand } from "./command";
import { moduleIn, pathIn, projectsOf, type Rooted, readConfig, withPreset } from "./config";
import { defaultsOf } from "./presets";
import { ProjectFiles } from "./project-files";
import { reactScripts } from "./react-scripts";
import type { Options, Settings } from "./settings";
import { type Choices, chooser, isTestOf, type Project, patternsIn, visibleTo } from "./test-files";
import { readTransformers } from "./transformers";

const notHonoured: Record<string, string> = {
  browser: "The browser field of packages is not followed.",
  detectLeaks: "Memory is not watched.",
  filter: "Every file ran, and not only those that the filter keeps.",
  haste: "Modules are not found by Haste's names or platforms.",
  moduleLoader: "Modules are loaded by the sandbox's loader.",
  randomize: "The tests ran in the order in which they are written.",
  resolver: "Modules were found by Jest's default rules.",
  runtime: "Modules are loaded by the sandbox's loader.",
};

export async function plan(node: Node, request: PlanRequest): Promise<Plan<Settings>> {
  const { root, candidates, named } = request;
  const { options, positionals, notRun } = readCommand(request.args);
  const flags = options as Options & Choices;
  const files = new ProjectFiles(node, root);
  const app = flags.starter ? await reactScripts(files, root, flags.starter) : undefined;
  const major = (await files.major("jest", root)) ?? app?.jestMajor ?? 30;
  const written = app ? { ...app.options, rootDir: root } : await readConfig(files, root, flags.config);
  const top: Rooted = { ...written, ...flags, rootDir: pathIn(root, flags.rootDir ?? written.rootDir) };
  const shared = { major, installed: Boolean(await files.installed("jest", root)), env: app?.env ?? {} };
  const isChosen = chooser(root, flags, positionals);
  const preloads = await preloadsOf(node, request, []);
  notRun.push(...(app?.notRun ?? []), ...preloads.notRun);
  for (const name of preloads.modules) notRun.push({ setting: `--require ${name}`, reason: "It was not loaded." });
  if (top.collectCoverage && top.coverageThreshold) {
    notRun.push({ setting: "coverageThreshold", reason: "Coverage is not measured here." });
  }

  const groups: Plan<Settings>["groups"] = [];
  let nearest: Settings | undefined;
  for (const own of await projectsOf(files, top, candidates)) {
    if (!isSelected(own, flags)) continue;
    const given = defined(await withPreset(files, { ...own, ...flags, rootDir: own.rootDir }));
    const project: Project = { ...defaultsOf(major), ...(given.testRegex?.length && { testMatch: [] }), ...given };
    const visible = candidates.filter(visibleTo(project));
    const tests = request.inferred ? candidates : visible.filter(isTestOf(project)).filter(isChosen);
    const [runner] = [project.runner].flat();
    if (typeof runner === "string" && !/(^|\/)jest-runner($|\/)/.test(runner)) {
      notRun.push(...tests.map((file) => ({ file, reason: `It is run by ${runner}, which does not run here.` })));
      continue;
    }
    const { notRun: untransformed, ...transforms } = await readTransformers(files, project);
    const doubles = visible.filter((file) => file.includes("/__mocks__/"));
    const settings = { ...settingsOf(project, top, major, request.env), ...shared, ...transforms, doubles };
    // Nothing says how such a project is compiled, so whatever it is written in is taken.
    if (request.inferred)
      settings.transformers = [
        { pattern: "\\.[cm]?[jt]sx?$", kind: "loader", syntax: { modules: true, types: true, jsx: true, babel: true } },
      ];
    const holdsNamed = named !== undefined && isWithin(project.rootDir, named);
    if (holdsNamed && project.rootDir.length >= (nearest?.rootDir.length ?? 0)) nearest = settings;
    if (tests.length > 0 || holdsNamed) notRun.push(...untransformed, ...unhonoured(project));
    groups.push(...tests.map((file) => ({ files: [file], settings })));
  }
  if (named && nearest && !groups.some((group) => group.files[0] === named)) {
    groups.push({ files: [named], settings: nearest });
  }
  for (const { settings } of groups) {
    settings.several = groups.length > 1 && !named;
    if (!settings.several && settings.leftovers === "may run") settings.leftovers = "run";
  }
  return { groups, notRun: [...new Map(notRun.map((row) => [row.file ?? row.setting, row])).values()] };
}

function defined(config: Rooted): Rooted {
  return Object.fromEntries(Object.entries(config).filter(([, value]) => value != null)) as Rooted;
}

function isSelected({ displayName }: Rooted, { selectProjects, ignoreProjects }: Choices): boolean {
  const name = (typeof displayName === "object" ? displayName.name : displayName) ?? "";
  return (selectProjects?.includes(name) ?? true) && !ignoreProjects?.includes(name);
}

function unhonoured(project: Project): NotRun[] {
  const rows = Object.entries(notHonoured).filter(([setting]) => project[setting as keyof Project]);
  if (project.testRunner && !/jest-circus|jasmine2/.test(project.testRunner))
    rows.push(["testRunner", "jest-circus ran the tests."]);
  return rows.map(([setting, reason]) => ({ setting, reason }));
}

function settingsOf(project: Project, top: Rooted, major: number, env: Record<string, string>) {
  const { rootDir, timers, testURL, setupTestFrameworkScriptFile: framework } = project;
  const module = (name?: string | null): string | undefined => (name ? moduleIn(rootDir, name) : undefined);
  const modules = (names: string[] = []): string[] => names.map((name) => moduleIn(rootDir, name));
  const rooted = (name: string): string => (name.startsWith("<rootDir>") ? pathIn(rootDir, name) : name);
  const ci = top.ci ?? (Boolean(env.CI) && env.CI !== "false");
  const legacy = timers === "legacy" || (major < 27 && timers !== "modern");
  const oldTimers = { enableGlobally: Boolean(timers) && timers !== "real", legacyFakeTimers: legacy };
  const inBand = (top as { runInBand?: boolean }).runInBand || top.detectOpenHandles || Number(top.maxWorkers) === 1;
  return {
    rootDir,
    leftovers: (top.forceExit ? "dropped" : inBand ? "run" : "may run") as Settings["leftovers"],
    jasmine: project.testRunner ? project.testRunner.includes("jasmine2") : major < 27,
    esmExtensions: env.NODE_OPTIONS?.includes("--experimental-vm-modules")
      ? [".mjs", ...(project.extensionsToTreatAsEsm ?? [])]
      : undefined,
    extensions: project.moduleFileExtensions.map((extension) => `.${extension}`),
    moduleDirectories: [
      ...project.moduleDirectories.map(rooted),
      ...(project.modulePaths ?? []).map((path) => pathIn(rootDir, path)),
    ],
    mapper: Object.entries(project.moduleNameMapper ?? {}).map(([pattern, to]): Settings["mapper"][0] => [
      pattern,
      [to].flat().map(rooted),
    ]),
    ignored: patternsIn(rootDir, project.transformIgnorePatterns),
    unmocked: patternsIn(rootDir, project.unmockedModulePathPatterns),
    environment: moduleIn(rootDir, project.testEnvironment),
    environmentOptions: { ...(testURL && major < 28 && { url: testURL }), ...project.testEnvironmentOptions },
    globals: project.globals ?? {},
    globalSetup: module(project.globalSetup) ?? (top.globalSetup ? moduleIn(top.rootDir, top.globalSetup) : undefined),
    globalTeardown:
      module(project.globalTeardown) ?? (top.globalTeardown ? moduleIn(top.rootDir, top.globalTeardown) : undefined),
    setupFiles: modules(project.setupFiles),
    setupFilesAfterEnv: modules([...project.setupFilesAfterEnv, ...(framework ? [framework] : [])]),
    snapshotSerializers: modules(project.snapshotSerializers),
    snapshotResolver: module(project.snapshotResolver),
    snapshotFormat: { ...defaultsOf(major).snapshotFormat, ...project.snapshotFormat },
    updateSnapshot: top.updateSnapshot ? "all" : ci ? "none" : "new",
    fakeTimers: major < 28 ? oldTimers : { enableGlobally: false, ...project.fakeTimers },
    injectGlobals: project.injectGlobals ?? true,
    maxConcurrency: top.maxConcurrency ?? 5,
    testTimeout: top.testTimeout ?? project.testTimeout,
    testNamePattern: top.testNamePattern,
    automock: project.automock,
    clearMocks: project.clearMocks,
    resetMocks: project.resetMocks,
    restoreMocks: project.restoreMocks,
    resetModules: project.resetModules,
    waitForUnhandledRejections: top.waitForUnhandledRejections,
  } satisfies Partial<Settings>;
}
