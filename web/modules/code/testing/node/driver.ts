// Runs one file as `node --test` does, and counts as it does: tests and subtests, but not suites.
import type { Loader } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";
import { failureOf } from "../failure";
import { awaitLeftovers } from "../leftovers";
import { preloadSpecifier } from "../preloads";
import { reporterOf } from "../reporter";
import type { Plan, RunnerRequest, RunRequest, TestEvent } from "../runner";
import { Harness } from "./harness";
import { ModuleMocks } from "./module-mocks";
import { plan, type Settings } from "./plan";
import type { Test } from "./tree";

export default async function drive(node: Node, request: RunnerRequest<Settings>): Promise<Plan | undefined> {
  if (request.step === "plan") return plan(node, request);
  await run(node, request);
  return undefined;
}

async function run(node: Node, { root, files: [file], settings, name, inferred }: RunRequest<Settings>): Promise<void> {
  const { process, loop, limits } = node;
  const send = reporterOf(node);
  let reported = false;
  const report = (event: TestEvent): void => {
    reported ||= event.type !== "start";
    send(event);
  };
  const failFile = (error: unknown): void => report({ type: "error", file, failure: failureOf(error) });
  const ended = (test: Test): void => {
    const { titles, kind, failedInside } = test;
    const failure = test.failure && failureOf(test.failure.error, test.declared);
    const status = test.skipped || test.todo ? "skipped" : failure ? "failed" : "passed";
    if (kind === "test") report({ type: "test", file, titles, status, failure });
    else if (failure && status === "failed" && !failedInside) report({ type: "error", file, titles, failure });
    reported = true;
  };
  const modules = settings.mocksModules
    ? new ModuleMocks((specifier) => loader.resolve(specifier, file, "import"))
    : undefined;
  const harness = new Harness(node, {
    ...{ file, modules, ended, timeout: settings.timeout, filter: { ...settings.filter, name } },
    began: ({ titles, timeout }) =>
      report({ type: "start", file, titles, timeout: Number.isFinite(timeout) ? timeout : undefined }),
  });
  const loader: Loader = node.loader({
    preset: settings.preset,
    transformsTypes: settings.transformsTypes,
    root,
    conditions: settings.conditions.length > 0 ? ["node", "module-sync", ...settings.conditions] : undefined,
    modules: { "node:test": () => harness.module },
    mock: modules && ((request) => modules.standIn(request)),
  });
  const stray = (error: unknown): void => void (harness.blame(error) || failFile(error));
  process.on("uncaughtException", stray).on("unhandledRejection", stray);
  process.argv.splice(1, Number.POSITIVE_INFINITY, file);
  process.env.NODE_TEST_CONTEXT = "child-v8";
  if (settings.setsMode) process.env.NODE_ENV ??= "test";

  const load = async (): Promise<void> => {
    const reading = [...settings.envFiles, `${file}.snapshot`];
    await node.settled(() =>
      reading.filter((path) => node.fs.existsSync(path)).map((path) => node.fs.readFileSync(path)),
    );
    for (const path of settings.envFiles.toReversed()) process.loadEnvFile(path);
    for (const module of settings.modules) await loader.import(await preloadSpecifier(node, root, module));
    await loader.main(file);
  };
  const stalled = (): never => {
    throw Object.assign(new Error("A top-level await never settled."), { stack: "" });
  };
  await Promise.race([load(), loop.drained().then(stalled)]).catch(failFile);
  await harness.finish();
  if (!settings.forcesExit) await awaitLeftovers(node, file);
  // What was left may have declared more.
  await harness.finish();
  if (
    harness.root.failure &&
    !harness.root.children.some((test) => test.failure?.error === harness.root.failure?.error)
  ) {
    failFile(harness.root.failure.error);
  }
  // With no tests, the reporter fails the file itself by it.
  const limit = reported ? limits.take() : undefined;
  if (limit) failFile(limit);
  try {
    process.emit("exit", Number(process.exitCode ?? 0));
  } catch (error) {
    failFile(error);
  }
  if (reported || name || process.exitCode) return;
  // To Node, a file that declares no test is one itself.
  if (inferred) failFile(Object.assign(new Error("It has no tests."), { stack: "" }));
  else report({ type: "test", file, titles: [file.slice(1)], status: "passed" });
}
