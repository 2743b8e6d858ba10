// What a program may ask about where it runs: a small Linux machine with one thread and no terminal.
import { parse, stringify } from "@ungap/structured-clone/json";
import * as constants from "unenv/node/internal/os/constants";
import { Buffer, bytesOf } from "./buffer";
import { lacking } from "./limits";
import { structuredClone } from "./web-globals";

const memory: number = 2 ** 31;
const user = { uid: 1000, gid: 1000, username: "user", homedir: "/", shell: null };
const facts: Record<string, unknown> = {
  platform: "linux",
  type: "Linux",
  arch: "x64",
  machine: "x86_64",
  release: "6.0.0",
  version: "#1",
  endianness: "LE",
  hostname: "localhost",
  homedir: user.homedir,
  tmpdir: "agent://tmp",
  userInfo: user,
  availableParallelism: 1,
  cpus: [{ model: "unknown", speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  loadavg: [0, 0, 0],
  totalmem: memory,
  freemem: memory,
  networkInterfaces: {},
  getPriority: 0,
};

export const os: object = {
  ...Object.fromEntries(Object.entries(facts).map(([name, fact]) => [name, () => structuredClone(fact)])),
  ...lacking("os", "setPriority"),
  EOL: "\n",
  devNull: "/dev/null",
  constants: { ...constants },
  uptime: () => performance.now() / 1000,
};

export const tty: { isatty(): boolean } = { ...lacking("tty", "ReadStream WriteStream"), isatty: () => false };
// Libraries ask the class about colours, and not only a stream.
Object.assign(Reflect.get(tty, "WriteStream").prototype, { hasColors: () => false, getColorDepth: () => 1 });

export const v8: object = {
  ...lacking("v8", "Serializer Deserializer DefaultSerializer DefaultDeserializer getHeapSnapshot writeHeapSnapshot"),
  ...lacking("v8", "getHeapStatistics getHeapSpaceStatistics setFlagsFromString takeCoverage stopCoverage"),
  startupSnapshot: { isBuildingSnapshot: () => false },
  // The bytes are not V8's, but they give the value back.
  serialize: (value: unknown) => Buffer.from(stringify(structuredClone(value))),
  deserialize: (bytes: unknown) => parse(bytesOf(bytes).toString()),
};

export const performanceHooks: object = {
  ...lacking("perf_hooks", "createHistogram monitorEventLoopDelay"),
  ...{ performance, Performance, PerformanceEntry, PerformanceMark, PerformanceMeasure, PerformanceObserver },
  constants: { ...require("unenv/node/internal/perf_hooks/constants") },
};
