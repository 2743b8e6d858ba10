// Node's own modules. Each is made on first use, since every test file starts a sandbox: `require` leaves a file of
// the bundle unevaluated until it is called.

import type { EventLoop } from "../loop";
import type { Output } from "../output";
import { buffer } from "./buffer";
import { createConsole } from "./console";
import { EventEmitter } from "./events";
import { installGlobals } from "./globals";
import path from "./path";
import { createProcess } from "./process";
import { timerPromises } from "./timers";

export interface Parts {
  output: Pick<Output, "write">;
  loop: EventLoop;
  /** Ends the launch. The listeners of "exit" have run. */
  exit(code: number): void;
  /** The modules that are made elsewhere: `fs`, `module` and `async_hooks`. */
  given: Record<string, () => unknown>;
}

export interface Builtins {
  process: NodeJS.Process;
  /** As in Node's `builtinModules`. A name that has "node:" here cannot do without it. */
  names: string[];
  /** Takes a name with or without "node:", and gives undefined if Node has no such module. */
  get(name: string): unknown;
}

const unavailable: string = `child_process cluster dgram dns dns/promises domain http http2 https inspector
  inspector/promises net repl tls trace_events wasi worker_threads node:sea node:sqlite node:test node:test/reporters`;
const oldStreams: string[] = ["Duplex", "PassThrough", "Readable", "Transform", "Writable"];
const webStreams: RegExp = /^(Readable|Writable|Transform).*Stream|Stream$|QueuingStrategy$|^TransformStream/;

/** Also gives the global object Node's look, so the Worker's own `self` and `addEventListener` are gone afterwards. */
export function createBuiltins({ output, loop, exit, given }: Parts): Builtins {
  const made = new Map<string, unknown>();
  const get = (name: string): unknown => {
    const key = Object.hasOwn(table, name) ? name : name.replace(/^node:/, "");
    if (!Object.hasOwn(table, key)) return undefined;
    if (!made.has(key)) made.set(key, table[key]());
    return made.get(key);
  };
  const member = (module: string, name: string) => (): unknown => Reflect.get(get(module) as object, name);
  const process = createProcess({ output, loop, exit, builtin: get });
  const console = createConsole(process);
  installGlobals(process, console, loop);

  const streamNames = Object.getOwnPropertyNames(globalThis).filter((name) => webStreams.test(name));
  const streamClasses = streamNames.map((name) => [name, Reflect.get(globalThis, name)]);
  const table: Record<string, () => unknown> = {
    ...Object.fromEntries(
      unavailable.split(/\s+/).map((name) => [name, () => require("./unavailable").unavailable[name]]),
    ),
    ...Object.fromEntries(oldStreams.map((name) => [`_stream_${name.toLowerCase()}`, member("stream", name)])),
    ...given,
    assert: () => require("./assert").assert,
    "assert/strict": member("assert", "strict"),
    buffer: () => buffer,
    console: () => console,
    constants: () => ({ ...require("unenv/node/constants").default }),
    crypto: () => require("./crypto").createCrypto(loop),
    diagnostics_channel: () => require("./diagnostics").diagnostics,
    events: () => EventEmitter,
    "fs/promises": member("fs", "promises"),
    os: () => require("./machine").os,
    path: () => path,
    "path/posix": () => path,
    "path/win32": () => path.win32,
    perf_hooks: () => require("./machine").performanceHooks,
    process: () => process,
    punycode: () => require("unenv/node/punycode").default,
    querystring: () => require("unenv/node/querystring").default,
    readline: () => require("./readline").readline,
    "readline/promises": member("readline", "promises"),
    stream: () => require("./stream").stream,
    "stream/consumers": () => require("./stream").consumers,
    "stream/promises": member("stream", "promises"),
    "stream/web": () => Object.fromEntries(streamClasses),
    string_decoder: () => require("string_decoder/"),
    sys: () => get("util"),
    timers: () => ({ ...loop.timers, promises: get("timers/promises") }),
    "timers/promises": () => timerPromises(loop.timers),
    tty: () => require("./machine").tty,
    url: () => require("./url").url,
    util: () => require("./util").util,
    "util/types": member("util", "types"),
    v8: () => require("./machine").v8,
    vm: () => require("./vm").vm,
    zlib: () => require("./zlib").createZlib(loop),
  };
  // The stream package takes its ticks from a stand-in for `process`, which would use timers.
  Object.defineProperties(require("process/"), {
    nextTick: { value: process.nextTick },
    stdout: { get: () => process.stdout },
    stderr: { get: () => process.stderr },
  });
  return { process, names: Object.keys(table).sort(), get };
}
