// Runs the project's own tape, and counts its assertions as it does.
import type { EventEmitter } from "node:events";
import type { Node } from "../../runtime/node";
import { failureOf } from "../failure";
import { readFlags } from "../flags";
import { absolute, isGlob, matcher } from "../globs";
import { isWanted } from "../names";
import { harmlessNodeFlags, type Preloads, preloadSpecifier, preloadsOf } from "../preloads";
import { reporterOf } from "../reporter";
import type { Plan, PlanRequest, RunnerRequest, RunRequest } from "../runner";
import { TapReader } from "./tap";

type Test = EventEmitter & { name: string; _skip: unknown };

interface Tape {
  /** tape 4 has neither. */
  wait?(): void;
  run?(): void;
  getHarness(): { _tests: Test[]; _results: { tests: Test[]; _only?: unknown } };
}

export default async function drive(node: Node, request: RunnerRequest<Preloads>): Promise<Plan | undefined> {
  if (request.step === "plan") return plan(node, request);
  await run(node, request);
  return undefined;
}

async function plan(node: Node, request: PlanRequest): Promise<Plan<Preloads>> {
  const { root, candidates, named, inferred } = request;
  const { options, positionals, notRun } = readFlags(request.args, {
    boolean: ["strict", ...harmlessNodeFlags],
    array: ["require", "import"],
    harmless: ["strict", ...harmlessNodeFlags],
    alias: { r: "require" },
  });
  const required = [options.require ?? [], options.import ?? []].flat() as string[];
  const { notRun: unloaded, ...settings } = await preloadsOf(node, request, required);
  notRun.push(...unloaded);
  if (inferred) return { groups: candidates.map((file) => ({ files: [file], settings })), notRun };
  const loader = node.loader({ preset: settings.preset, root });
  const files = named ? [named] : [];
  for (const pattern of named ? [] : positionals) {
    if (isGlob(pattern)) files.push(...candidates.filter(matcher(root, [pattern])));
    else files.push(await node.settled(() => loader.resolve(absolute(root, pattern), undefined, "require")));
  }
  return { groups: files.length ? [{ files: [...new Set(files)], settings }] : [], notRun };
}

async function run(node: Node, { root, files, settings, name }: RunRequest<Preloads>): Promise<void> {
  const report = reporterOf(node);
  let current = { file: files[0] ?? "", titles: [] as string[] };
  const tap = new TapReader((title, failure) => {
    const titles = [...current.titles, title];
    if (isWanted(name, titles))
      report({ type: "test", ...current, titles, status: failure ? "failed" : "passed", failure });
  });
  const { log } = console;
  console.log = (...values: unknown[]): void => {
    if (values.length !== 1 || typeof values[0] !== "string" || !tap.read(values[0])) log(...values);
  };
  const watch = (test: Test, file: string, outer: string[]): void => {
    const titles = [...outer, test.name];
    const enter = (): void => {
      current = { file, titles };
    };
    test.prependListener("prerun", () =>
      report(test._skip ? { type: "test", file, titles, status: "skipped" } : { type: "start", file, titles }),
    );
    test.prependListener("result", enter);
    test.on("test", (inner: Test) => watch(inner, file, titles));
  };

  const loader = node.loader({ preset: settings.preset, transformsTypes: settings.transformsTypes, root });
  const modules = await Promise.all(settings.modules.map((name) => preloadSpecifier(node, root, name)));
  await loader.readAhead(["tape", ...modules, ...files]);
  for (const specifier of modules) await loader.import(specifier);
  const tape = loader.require("tape") as Tape;
  tape.wait?.();
  const { _tests: tests, _results: results } = tape.getHarness();
  for (const file of files) {
    const before = tests.length;
    report({ type: "start", file, titles: [] });
    try {
      // Without `wait`, a pause between two files would end the run after the first.
      if (tape.wait) await loader.import(file);
      else loader.require(file);
    } catch (thrown) {
      report({ type: "error", file, failure: failureOf(thrown) });
    }
    for (const test of tests.slice(before)) watch(test, file, []);
  }
  // A name that no outer test has may be that of an inner one, which exists only once its parent runs.
  const wanted = tests.filter((test) => isWanted(name, [test.name]));
  if (name && wanted.length) for (const list of [tests, results.tests]) list.splice(0, list.length, ...wanted);
  if (results._only) report({ type: "notRun", setting: ".only", reason: "A test has it, so the others did not run." });
  tape.run?.();
  await node.loop.drained();
  // tape ends its report as the process exits, and then exits itself.
  const { process } = node;
  process.exit = ((code?: number) => {
    process.exitCode = code || process.exitCode;
  }) as never;
  process.emit("exit", Number(process.exitCode ?? 0));
  tap.flush();
  if (name) process.exitCode = 0;
  // Given an exit code, tape leaves its report open, and the code fails the run.
  if (!tap.closed && !process.exitCode)
    report({ type: "notRun", file: current.file, reason: "tape did not finish its report." });
}
