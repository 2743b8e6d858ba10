// The modules that need a network, another process or another thread. Each can be imported, and has the tables and
// the checks that need none of those. The rest fails when it is called.
import { METHODS, maxHeaderSize, STATUS_CODES } from "unenv/node/internal/http/constants";
import { coded } from "./errors";
import { EventEmitter } from "./events";
import { lacking, noNetwork, noPrograms } from "./limits";

/** Clients make one as they load, long before any request. */
class Agent extends EventEmitter {
  options: object;

  constructor(options: object = {}) {
    super();
    this.options = options;
  }

  destroy(): void {}
}

const isIPv4 = (text: string): boolean => /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(text);
const isIPv6 = (text: string): boolean =>
  /^[\da-f:.]+(%[\w.:-]+)?$/i.test(text) && URL.canParse(`http://[${String(text).split("%")[0]}]`);

function validateHeaderName(name: unknown): void {
  if (typeof name === "string" && /^[\^`\w!#$%&'*+.|~-]+$/.test(name)) return;
  throw coded(TypeError, "ERR_INVALID_HTTP_TOKEN", `Header name must be a valid HTTP token ["${name}"]`);
}

function validateHeaderValue(name: string, value: unknown): void {
  if (value === undefined) {
    throw coded(TypeError, "ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "undefined" for header "${name}"`);
  }
  if (!/[^\t\x20-\x7e\x80-\xff]/.test(String(value))) return;
  throw coded(TypeError, "ERR_INVALID_CHAR", `Invalid character in header content ["${name}"]`);
}

const offline = (module: string, names: string): object => lacking(module, names, noNetwork);
const resolvers: string = `lookup lookupService Resolver reverse getServers setServers resolve resolve4 resolve6 resolveAny
  resolveCname resolveMx resolveNs resolvePtr resolveSoa resolveSrv resolveTxt`;
const dns: object = offline("dns", resolvers);
const inspector: object = { ...lacking("inspector", "Session open close waitForDebugger"), url: () => undefined };

/** The runner of node:test gives its own. Under another, tests that are declared and never run would look like a pass. */
const tests = lacking(
  "node:test",
  "test it describe suite before after beforeEach afterEach run",
  "Another runner has this file.",
);

export const unavailable: Record<string, object> = {
  child_process: lacking(
    "node:child_process",
    "ChildProcess exec execFile execFileSync execSync fork spawn spawnSync",
    noPrograms,
  ),
  cluster: {
    ...lacking("cluster", "Worker fork setupPrimary", noPrograms),
    isPrimary: true,
    isMaster: true,
    isWorker: false,
  },
  worker_threads: {
    ...lacking("worker_threads", "Worker receiveMessageOnPort moveMessagePortToContext setEnvironmentData", noPrograms),
    ...{
      MessageChannel,
      MessagePort,
      BroadcastChannel,
      isMainThread: true,
      parentPort: null,
      workerData: null,
      threadId: 0,
    },
    SHARE_ENV: Symbol.for("nodejs.worker_threads.SHARE_ENV"),
    getEnvironmentData: () => undefined,
    // undici marks its objects as it loads. A browser has no such mark, and copies them as plain objects.
    markAsUncloneable: () => undefined,
  },
  http: {
    ...offline("http", "createServer request get Server ClientRequest IncomingMessage OutgoingMessage ServerResponse"),
    ...{
      METHODS,
      STATUS_CODES,
      maxHeaderSize,
      validateHeaderName,
      validateHeaderValue,
      Agent,
      globalAgent: new Agent(),
    },
  },
  https: { ...offline("https", "createServer request get Server"), Agent, globalAgent: new Agent() },
  http2: {
    ...offline("http2", "connect createServer createSecureServer Http2ServerRequest Http2ServerResponse"),
    constants: { ...require("unenv/node/internal/http2/constants") },
  },
  net: {
    ...offline("net", "connect createConnection createServer Server Socket Stream BlockList SocketAddress"),
    isIPv4,
    isIPv6,
    isIP: (text: string) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
  },
  tls: offline("tls", "connect createServer createSecureContext checkServerIdentity Server TLSSocket SecureContext"),
  dgram: offline("dgram", "createSocket Socket"),
  dns: { ...dns, promises: dns },
  "dns/promises": dns,
  inspector,
  "inspector/promises": inspector,
  domain: { ...lacking("domain", "create createDomain Domain"), active: null },
  repl: lacking("repl", "start REPLServer Recoverable"),
  trace_events: lacking("trace_events", "createTracing getEnabledCategories"),
  wasi: lacking("wasi", "WASI"),
  "node:sqlite": lacking("sqlite", "DatabaseSync StatementSync backup", "Python has sqlite3."),
  "node:sea": { ...lacking("sea", "getAsset getAssetAsBlob getRawAsset"), isSea: () => false },
  "node:test": Object.assign(tests.test, tests),
  "node:test/reporters": lacking("test/reporters", "spec tap dot junit lcov"),
};
