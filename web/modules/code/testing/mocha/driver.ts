// Runs Mocha's own runner on files that the loader loads.
import Mocha from "mocha";
import type { Node } from "../../runtime/node";
import { failureOf } from "../failure";
import { awaitLeftovers } from "../leftovers";
import { isWanted } from "../names";
import { preloadSpecifier } from "../preloads";
import { type Report, reporterOf } from "../reporter";
import type { Plan, RunnerRequest, RunRequest } from "../runner";
import { plan, type Settings } from "./plan";

type Fixture = (this: object) => unknown;

export default async function drive(node: Node, request: RunnerRequest<Settings>): Promise<Plan | undefined> {
  if (request.step === "plan") return plan(node, request);
  await run(node, request);
  return undefined;
}

async function run(node: Node, request: RunRequest<Settings>): Promise<void> {
  const { root, settings } = request;
  const report = reporterOf(node);
  const files = [...new Set([...settings.first, ...request.files])];
  const [main = ""] = request.files;
  const { preset, transformsTypes } = settings;
  const loader = node.loader({ preset, transformsTypes, root, modules: { mocha: () => Mocha } });
  const modules = await Promise.all(settings.modules.map((name) => preloadSpecifier(node, root, name)));
  await loader.readAhead([...modules, ...files]);
  const plugins: Record<string, unknown>[] = [];
  for (const name of modules) {
    const exported = await loader.import(name);
    plugins.push({ ...Object(exported.default), ...exported });
  }
  const reporter = class {} as unknown as Mocha.ReporterConstructor;
  // Mocha would shorten the paths in a trace, which give a failure its place.
  const mocha = new Mocha({ ...settings.options, reporter, fullTrace: true });
  for (const { mochaHooks } of plugins)
    if (mochaHooks) mocha.rootHooks(typeof mochaHooks === "function" ? await mochaHooks() : mochaHooks);
  let loaded = true;
  for (const file of files) {
    report({ type: "start", file, titles: [] });
    try {
      mocha.suite.emit("pre-require", globalThis, file, mocha);
      const exported = await loader.import(file);
      mocha.suite.emit("require", exported.default ?? exported, file, mocha);
      mocha.suite.emit("post-require", globalThis, file, mocha);
    } catch (thrown) {
      // Mocha would stop here. The run has failed either way, and the other files' results are worth having.
      loaded = false;
      report({ type: "error", file, failure: failureOf(thrown) });
    }
  }
  if ((mocha.suite as unknown as { hasOnly(): boolean }).hasOnly())
    report({ type: "notRun", setting: ".only", reason: "A test or a suite has it, so the others did not run." });
  const context = {};
  const fixtures = async (name: string): Promise<void> => {
    for (const fixture of plugins.flatMap((plugin) => (plugin[name] ?? []) as Fixture[])) await fixture.call(context);
  };
  await fixtures("mochaGlobalSetup");
  const failures = await new Promise<number>((ended) => follow(mocha.run(ended), request, report));
  await fixtures("mochaGlobalTeardown");
  if (failures && settings.options.bail) report({ type: "notRun", setting: "bail", reason: "It stops at a failure." });
  if (!settings.options.exit) await awaitLeftovers(node, main);
  // Mocha sets the exit code itself: before the "exit" listeners with --exit, and else after them.
  node.process.exitCode = undefined;
  node.process.emit("exit", 0);
  if (!settings.options.exit) node.process.exitCode = undefined;
  if (loaded && !failures && !mocha.suite.total() && !request.name)
    report({ type: "notRun", file: main, reason: "Mocha found no tests." });
}

function follow(runner: Mocha.Runner, { files, name }: RunRequest<Settings>, report: Report): void {
  const about = (runnable: Mocha.Runnable): { file: string; titles: string[] } => ({
    file: runnable.file ?? runnable.parent?.file ?? files[0] ?? "",
    titles: runnable.parent ? runnable.titlePath() : [runnable.title],
  });
  const narrow = (suite: Mocha.Suite): void => {
    suite.tests = suite.tests.filter((test) => isWanted(name, test.titlePath()));
    suite.suites.forEach(narrow);
  };
  const start = (runnable: Mocha.Runnable): void =>
    report({ type: "start", ...about(runnable), timeout: runnable.timeout() || Number.MAX_SAFE_INTEGER });
  runner.on("start", () => narrow(runner.suite));
  runner.on("test", start);
  runner.on("hook", (hook) => hook.title.includes(' all"') && start(hook));
  runner.on("pass", (test) => report({ type: "test", ...about(test), status: "passed" }));
  runner.on("pending", (test) => report({ type: "test", ...about(test), status: "skipped" }));
  runner.on("fail", (test, thrown) => {
    // Mocha shows a difference unless told not to. Node's assert has worded its own.
    const compared = thrown?.showDiff !== false && thrown?.expected !== undefined && thrown.code !== "ERR_ASSERTION";
    const { name, message, stack, actual, expected, cause } = thrown ?? {};
    const failure = failureOf({ name, message, stack, actual, expected, cause, showDiff: compared });
    report({ type: "test", ...about(test), status: "failed", failure });
  });
}
