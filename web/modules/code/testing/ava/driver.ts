// Runs one file with AVA's own runner, in place of its worker.
import Runner, { type SerializedError, type StateChange } from "ava-lib/runner.js";
import { set as setOptions } from "ava-lib/worker/options.js";
import type { Node } from "../../runtime/node";
import { failureIn, failureOf } from "../failure";
import { absolute } from "../globs";
import { awaitLeftovers } from "../leftovers";
import { preloadSpecifier } from "../preloads";
import { reporterOf } from "../reporter";
import type { Failure, Plan, RunnerRequest, RunRequest, TestEvent } from "../runner";
import { plan, type Settings } from "./plan";

export default async function drive(node: Node, request: RunnerRequest<Settings>): Promise<Plan | undefined> {
  if (request.step === "plan") return plan(node, request);
  await run(node, request);
  return undefined;
}

async function run(node: Node, { root, files, settings, name, mayWrite }: RunRequest<Settings>): Promise<void> {
  const report = reporterOf(node, { overlapping: true });
  const { config, preset, transformsTypes } = settings;
  const { env } = node.process;
  const [file = ""] = files;
  Object.assign(env, { NODE_ENV: env.NODE_ENV ?? "test" }, config.environmentVariables);
  const options = {
    ...config,
    file,
    projectDir: root,
    match: name ? [`*${name}*`] : [config.match ?? []].flat(),
    recordNewSnapshots: !env.CI,
    snapshotDir: config.snapshotDir && absolute(root, config.snapshotDir),
    chalkOptions: { level: 0 },
  };
  setOptions(options);
  const runner = new Runner(options);
  const { promise: finished, resolve, reject } = Promise.withResolvers<unknown>();
  const pending = new Set<string>();
  let declared = false;
  let timeout = millisecondsOf(config.timeout ?? "10s");
  runner.on("finish", resolve);
  runner.on("error", ({ data }) => reject(data));
  runner.on("stateChange", ({ data }) => {
    declared ||= data.type === "declared-test";
    timeout = Math.max(timeout, data.period ?? 0);
    for (const line of data.type.startsWith("test-register") ? [] : (data.logs ?? [])) console.log(line);
    const event = eventOf(data, file, timeout);
    if (data.type === "selected-test" && !event) pending.add(data.title);
    if (event?.type === "test") pending.delete(data.title);
    if (event) report(event);
  });

  // AVA lets the tests go on, and fails the file at its end.
  const rejections = new Map<unknown, unknown>();
  node.process.on("unhandledRejection", (reason, promise) => rejections.set(promise, reason));
  node.process.on("rejectionHandled", (promise) => rejections.delete(promise));

  const loader = node.loader({ preset, transformsTypes, root, modules: { ava: () => runner.chain } });
  const modules = await Promise.all(settings.modules.map((name) => preloadSpecifier(node, root, name)));
  await loader.readAhead([...modules, file]);
  try {
    for (const [at, specifier] of modules.entries()) {
      const { default: start } = await loader.import(specifier);
      const entry = [config.require].flat().find((entry) => Array.isArray(entry) && entry[0] === settings.modules[at]);
      if (typeof start === "function") await start(...((entry as unknown[] | undefined)?.slice(1) ?? []));
    }
    await loader.import(file);
  } catch (thrown) {
    return report({ type: "error", file, failure: failureOf(thrown) });
  }
  // AVA fails the tests that are left waiting when Node has nothing more to do.
  const stalled = node.loop.drained().then(() => node.process.emit("beforeExit", 0));
  await Promise.race([finished, stalled.then(() => declared && finished)]);
  if (!declared) return report({ type: "error", file, failure: { message: "The file has no tests." } });
  if (pending.size)
    report({ type: "notRun", file, reason: `${pending.size} of its tests did not run after a failure.` });
  if (runner.runOnlyExclusive) report({ type: "notRun", file, reason: "A test has .only, so the others did not run." });
  if (runner.snapshots.hasChanges) {
    const blocks = [...runner.snapshots.newBlocksByTitle.values()];
    if (mayWrite) await runner.saveSnapshotState();
    report({ type: "snapshot", file, count: blocks.flatMap(({ snapshots }) => snapshots).length });
  }
  // An error that comes before the event loop empties still fails the file.
  await awaitLeftovers(node, file, timeout);
  for (const reason of rejections.values()) report({ type: "error", file, failure: failureOf(reason) });
}

function eventOf({ type, title, skip, todo, err }: StateChange, file: string, timeout: number): TestEvent | undefined {
  const about = { file, titles: [title] };
  if (type === "selected-test" && (skip || todo)) return { type: "test", ...about, status: "skipped" };
  if (type === "test-register-log-reference" || type === "test-timeout-configured")
    return { type: "start", ...about, timeout };
  if (type === "test-passed") return { type: "test", ...about, status: "passed" };
  if (type === "test-failed") return { type: "test", ...about, status: "failed", failure: explained(err) };
  return type === "hook-failed" ? { type: "error", ...about, failure: explained(err) } : undefined;
}

function explained(error: SerializedError | undefined): Failure {
  if (error?.type !== "ava") return failureOf(error?.originalError);
  const details = (error.formattedDetails ?? []).map(({ label, formatted }) => `${label}\n${formatted}`);
  return { ...failureIn([error.message, ...details].join("\n")), stack: failureIn(error.stack ?? "").stack };
}

function millisecondsOf(time: string | number): number {
  const unit = /\dm$/.test(String(time)) ? 60_000 : /\ds$/.test(String(time)) ? 1000 : 1;
  return Number.parseFloat(String(time)) * unit;
}
