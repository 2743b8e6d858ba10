// Runs inside the sandbox: gives a bundle the parts of Node that it may use, and says how it ended.
import { Buffer } from "buffer/";
import { inspect } from "node-inspect-extracted";
import { connect } from "../../../platform/rpc";
import { bundleName, type Ending, type Mode, type Page, type Program, type Runner } from "../protocol";
import { installGlobals, runTests, testModules } from "../testing/index";
import { createConsole, Output } from "./console";
import { createFiles } from "./files";
import { EventLoop } from "./loop";
import { createModules, createProcess, locate } from "./modules";
import { adoptV8Stacks } from "./stacks";

/** How long a test file's leftover timers and file operations have to end. A live interval must not hang it. */
const leftoverMs: number = 1000;

export default function main(port: MessagePort, mode: Mode): void {
  // Not returned, so that the sandbox's own frames stay out of stack traces.
  void serve(port, mode);
}

async function serve(port: MessagePort, mode: Mode): Promise<void> {
  const given = Promise.withResolvers<Program>();
  const runner: Runner<string[]> = { ready: () => Object.keys(modules), run: given.resolve };
  const page = connect<Page>(port, runner);
  const output = new Output(page.output.asEvent);
  const end = (how: Partial<Ending>): void => void page.end.asEvent({ tail: output.tail(), ...how });
  const worded = (error: unknown): string => `Uncaught ${inspect(error, { maxStringLength: 2000 })}`;
  const uncaught = (error: unknown): void => end({ thrown: worded(error) });
  let stray: string | undefined;

  const process = createProcess(output, (exitCode) => end({ exitCode }));
  const loop = new EventLoop((error, rejected) => {
    try {
      const heard = (rejected && process.emit("unhandledRejection", error)) || process.emit("uncaughtException", error);
      if (heard) return;
      // It fails a test file too, but the other tests go on.
      if (mode === "test") stray ??= worded(error);
      else uncaught(error);
    } catch (again) {
      uncaught(again);
    }
  });
  const files = createFiles((request) => loop.hold(page.file(request)));
  const console = createConsole(output);
  Object.assign(globalThis, loop.timers, { console, process, Buffer, global: globalThis });
  Object.assign(Error, { stackTraceLimit: 30 });
  adoptV8Stacks();
  const modules = createModules({ mode, files, process, console, timers: loop.timers, testModules });
  const program = await given.promise;
  process.argv.push(`/${program.entry}`);
  const viteEnv = mode === "test" ? { MODE: "test", DEV: true, PROD: false, SSR: true, BASE_URL: "/" } : undefined;
  Object.assign(globalThis, {
    __tabkeel_require: (name: string) => modules[name](),
    __tabkeel_meta: locate(program, viteEnv),
  });

  try {
    if (mode === "test") {
      installGlobals();
      process.env.NODE_ENV = "test";
    }
    await import(URL.createObjectURL(new Blob([prepared(program.code)], { type: "text/javascript" })));
    const settle = async (): Promise<void> => {
      if (await loop.drained(leftoverMs)) return;
      output.write("[A timer or a file operation was still pending after the tests, and was stopped.]\n");
    };
    const tests = mode === "test" ? await runTests(settle) : undefined;
    if (!tests) await loop.drained();
    process.emit("exit", process.exitCode ?? 0);
    end({ tests, thrown: stray, exitCode: Number(process.exitCode ?? 0) });
  } catch (error) {
    uncaught(error);
  }
}

/** Keeps every line's number. The first is the bundler's own, a comment or a hashbang. */
function prepared(code: string): string {
  return `__tabkeel_meta(import.meta);${code.replace(/^#!/, "//")}\n//# sourceURL=${bundleName}`;
}
