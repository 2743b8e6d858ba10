// The modules of Node that a program can import, and the errors for those that it cannot.
import "../testing/process";
import { Buffer } from "buffer/";
import EventEmitter from "events/";
import { format, formatWithOptions, inspect, stripVTControlCharacters } from "node-inspect-extracted";
import paths from "path-browserify";
import { callbackify, inherits, promisify, types } from "util/";
import { bundleName, type Mode, type Program } from "../protocol";
import { noted } from "../testing/lacking";
import type { Timers } from "./builtins/timers";
import type { Output } from "./console";
import { constants } from "./files";

export interface Process {
  argv: string[];
  env: Record<string, string>;
  exitCode?: number;
  /** Says whether anything listens. */
  emit(event: string, ...values: unknown[]): boolean;
}

interface Parts {
  mode: Mode;
  files: object;
  process: Process;
  console: object;
  timers: Timers;
  testModules: Record<string, object>;
}

const otherWay: string = "Use standard JavaScript or a package from node_modules.";
const noPrograms: string = "It cannot start programs: import the code, or use the build, test and git tools.";
const noNetwork: string = "It has no network: save what you need as a file first.";
const refused: Record<string, string> = {
  child_process: noPrograms,
  cluster: noPrograms,
  worker_threads: noPrograms,
  ...Object.fromEntries(["http", "https", "http2", "net", "tls", "dns", "dgram"].map((name) => [name, noNetwork])),
};

/** Gives a loader for each name that can be imported. */
export function createModules({
  mode,
  files,
  process,
  console,
  timers,
  testModules,
}: Parts): Record<string, () => unknown> {
  const promises = partial("fs/promises", files, "Use readFile, writeFile, readdir, stat, mkdir, rm, rename or cp.");
  const sleep = (delay?: number, value?: unknown): Promise<unknown> =>
    new Promise((resolve) => timers.setTimeout(resolve, delay, value));
  // Their callback comes first, so promisify has to be told.
  const immediate = (value: unknown): Promise<unknown> => sleep(0, value);
  Object.assign(timers.setTimeout, { [promisify.custom]: sleep });
  Object.assign(timers.setImmediate, { [promisify.custom]: immediate });
  const builtIn: Record<string, object> = {
    "fs/promises": promises,
    fs: partial("fs", { promises, constants }, "Await the functions of node:fs/promises instead."),
    path: partial("path", { ...paths, posix: paths }),
    "path/posix": partial("path/posix", paths),
    process,
    console,
    buffer: partial("buffer", { Buffer, Blob, File, atob, btoa }),
    os: partial("os", { EOL: "\n", tmpdir: () => "agent://tmp" }),
    url: partial("url", {
      URL,
      URLSearchParams,
      fileURLToPath: (url: string | URL) => decodeURIComponent(new URL(url).pathname),
      pathToFileURL: fileURL,
    }),
    util: partial("util", {
      format,
      formatWithOptions,
      inspect,
      stripVTControlCharacters,
      TextDecoder,
      TextEncoder,
      promisify,
      callbackify,
      inherits,
      types,
    }),
    events: EventEmitter,
    timers,
    "timers/promises": partial("timers/promises", {
      setTimeout: sleep,
      setImmediate: immediate,
    }),
    perf_hooks: partial("perf_hooks", { performance }),
  };
  const modules: Record<string, () => unknown> = {};
  for (const prefix of ["node:", ""]) {
    for (const [name, module] of Object.entries(builtIn)) modules[prefix + name] = () => module;
    for (const [name, wayOut] of Object.entries(refused)) modules[prefix + name] = lacking(`node:${name}`, wayOut);
  }
  for (const [name, module] of Object.entries(testModules)) {
    // Tests that are declared and never run would look like a pass.
    const usable = mode === "test" || name.includes("assert");
    modules[name] = usable ? () => module : lacking(`${name} in run_js`, "Run the file with the test tool.");
  }
  return modules;
}

export function createProcess(output: Output, exit: (code: number) => void): Process {
  const stream = {
    isTTY: false,
    write(chunk: string | Uint8Array, ...rest: unknown[]): boolean {
      output.write(typeof chunk === "string" ? chunk : new TextDecoder().decode(chunk));
      const written = rest.at(-1);
      if (typeof written === "function") queueMicrotask(() => written());
      return true;
    },
  };
  const listeners: [string, (...values: unknown[]) => void][] = [];
  const on = (event: string, listener: (...values: unknown[]) => void): Process => {
    listeners.push([event, listener]);
    return process;
  };
  const process = {
    argv: ["node"],
    env: {},
    platform: "browser",
    version: "",
    versions: {},
    exitCode: undefined as number | undefined,
    stdout: stream,
    stderr: { ...stream },
    cwd: () => "/",
    chdir: lacking("process.chdir", "Give paths from the workspace's root."),
    uptime: () => performance.now() / 1000,
    hrtime: Object.assign(lacking("process.hrtime()", "Use process.hrtime.bigint() or performance.now()."), {
      bigint: () => BigInt(Math.round(performance.now() * 1e6)),
    }),
    nextTick: (callback: (...values: unknown[]) => void, ...values: unknown[]) =>
      queueMicrotask(() => callback(...values)),
    on,
    once: on,
    emit(event: string, ...values: unknown[]): boolean {
      const listening = listeners.filter(([name]) => name === event);
      for (const [, listener] of listening) listener(...values);
      return listening.length > 0;
    },
    exit(code?: number): never {
      exit(Number(code ?? process.exitCode ?? 0));
      // The page has stopped listening, and is about to remove the sandbox.
      throw new Error("process.exit() was called.");
    },
  };
  return process;
}

/** A bundle is one module, so the caller's line tells which source asks where it is. */
export function locate({ entry, sources }: Program, env?: object): (meta: object) => void {
  const filename = (): string => {
    const line = new RegExp(`${bundleName}:(\\d+)`).exec(new Error().stack ?? "")?.[1];
    return paths.resolve("/", sources[Number(line)] ?? entry);
  };
  const dirname = (): string => paths.dirname(filename());
  const url = (): string => fileURL(filename()).href;
  Object.defineProperties(globalThis, { __filename: { get: filename }, __dirname: { get: dirname } });
  const main = (): boolean => filename() === paths.resolve("/", entry || "<code>");
  return (meta) =>
    Object.defineProperties(meta, {
      filename: { get: filename },
      dirname: { get: dirname },
      url: { get: url },
      main: { get: main },
      env: { value: env },
    });
}

function fileURL(path: string): URL {
  return new URL(`file://${paths.resolve("/", path).replace(/[%#?]/g, encodeURIComponent)}`);
}

/** Any other member throws when it is called. That lies in the prototype, which the bundler's import keeps. */
function partial(name: string, members: object, wayOut: string = otherWay): object {
  const probed = ["then", "__esModule", "default", "toJSON"];
  const get = (plain: object, key: string | symbol): unknown =>
    typeof key === "symbol" || key in plain || probed.includes(key)
      ? Reflect.get(plain, key)
      : lacking(`${key} of node:${name}`, wayOut);
  return Object.assign(Object.create(new Proxy({}, { get })), members);
}

function lacking(what: string, wayOut: string): () => never {
  // Not an arrow, so that `new` reaches the message too.
  return function missing(): never {
    throw noted(new Error(`The sandbox lacks ${what}. ${wayOut}`));
  };
}
