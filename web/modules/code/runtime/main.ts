// Runs inside the sandbox: puts a small Node together, runs a driver on it, and says how that ended.
import { inspect } from "node-inspect-extracted";
import { connect } from "../../../platform/rpc";
import { type Ending, type Page, type Runner, runtimeName, type Start } from "../protocol";
import { createBuiltins } from "./builtins/index";
import { limits } from "./builtins/limits";
import { lendModules } from "./files/borrowed";
import { Mirror, Miss } from "./files/mirror";
import { carryFrames } from "./frames";
import type { Unforeseen } from "./loader/host";
import { createLoader } from "./loader/loader";
import { EventLoop } from "./loop";
import type { Driver, Node } from "./node";
import { Output } from "./output";
import { adoptV8Stacks } from "./stacks";

/** Tells the next start that the program sets a store. The loader never foresees a builtin by its bare name. */
const stores: Unforeseen = { specifier: "async_hooks", parent: "/", kind: "require" };

export default function main(port: MessagePort, driverSource: string): void {
  const runner: Runner = { ready() {}, run: (start) => void run(start) };
  const page = connect<Page>(port, runner);
  const output = new Output(page.output.asEvent);
  const loop = new EventLoop((error, rejected, promise) => {
    try {
      const events: NodeJS.EventEmitter = process;
      if (rejected && events.emit("unhandledRejection", error, promise)) return;
      if (!events.emit("uncaughtException", error, rejected ? "unhandledRejection" : "uncaughtException")) crash(error);
    } catch (again) {
      crash(again);
    }
  });
  addEventListener("rejectionhandled", ({ promise }) => process.emit("rejectionHandled", promise));
  const builtins = createBuiltins({
    output,
    loop,
    exit: (exitCode) => end({ exitCode }),
    given: {
      fs: () => fs,
      module: () => node.loader({ preset: "node" }).require("node:module"),
      async_hooks: () => require("./builtins/async-hooks").createAsyncHooks(needMarks),
    },
  });
  const { process, get: builtin } = builtins;
  Object.assign(Error, { stackTraceLimit: 30 });
  adoptV8Stacks();

  const mirror = new Mirror(page, (work) => loop.hold(work));
  lendModules(builtin);
  const { ChangingTree } = require("./files/changes") as typeof import("./files/changes");
  const { createFs } = require("./files/fs") as typeof import("./files/fs");
  // Tests replace process.cwd, which moves nothing in Node.
  const { cwd, chdir } = process;
  const tree = new ChangingTree(mirror, cwd);
  const fs = createFs(tree, { defer: loop.timers.setImmediate, print: (data) => process.stdout.write(data) });

  const bundles = new Map<string, Promise<unknown>>();
  const node: Node = {
    fs,
    process,
    loop,
    settled: (work, options) => mirror.settled(work, options),
    isMiss: (error) => error instanceof Miss,
    builtin,
    limits,
    loader: (rules) =>
      createLoader(
        {
          ...node,
          builtinNames: builtins.names,
          compile: (units) => loop.hold(page.compile(units)),
          marksAwaits,
          foreseen,
          foresee: (module) => void page.foresee.asEvent(module),
          startAgain: () => mirror.startAgain(),
        },
        rules,
      ),
    shipped<Exports>(name: string): Promise<Exports> {
      if (!bundles.has(name)) bundles.set(name, loop.hold(page.shipped(name)).then(evaluate));
      return bundles.get(name) as Promise<Exports>;
    },
    report: (event) => void page.report.asEvent(event),
    changed: [],
  };
  let foreseen: Start["foreseen"] = [];
  let marksAwaits = false;
  let driver: Driver<unknown> | undefined;

  async function run(start: Start): Promise<void> {
    try {
      node.changed = mirror.update(start);
      foreseen = start.foreseen;
      if (!marksAwaits && foreseen.some(({ specifier }) => specifier === stores.specifier)) {
        marksAwaits = true;
        carryFrames(loop);
      }
      tree.regrow(start.keepsTemp);
      Object.assign(process.env, start.env);
      await mirror.settled(() => chdir(start.cwd));
      driver ??= (evaluate(driverSource) as { default: Driver<unknown> }).default;
      const result = await driver(node, start.input);
      end({ returned: true, result, exitCode: Number(process.exitCode ?? 0) || undefined });
    } catch (error) {
      crash(error);
    }
  }

  function needMarks(): void {
    if (marksAwaits) return;
    void page.foresee.asEvent(stores);
    mirror.startAgain();
  }

  function evaluate(source: string): unknown {
    const module = { exports: {} };
    const required = (name: string): unknown => {
      const found = builtin(name);
      if (found) return found;
      throw Object.assign(new Error(`Cannot find module '${name}'`), { code: "MODULE_NOT_FOUND" });
    };
    new Function("module", "exports", "require", `${source}\n//# sourceURL=${runtimeName}`)(
      module,
      module.exports,
      required,
    );
    return module.exports;
  }

  function crash(error: unknown): void {
    end({ thrown: `Uncaught ${inspect(error, { maxStringLength: 2000 })}` });
  }

  function end(how: Partial<Ending>): void {
    if (how.thrown === undefined && !how.exitCode) tree.closeAll();
    // A result that cannot be cloned must not leave the page waiting.
    page.end.asEvent({ tail: output.end(), used: [...mirror.used], ...how }).catch(crash);
  }
}
