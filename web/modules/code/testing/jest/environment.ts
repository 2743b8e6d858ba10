// Sets the global object up as a test environment of Jest's does.
import type { Circus } from "@jest/types";
import { madeByNode } from "../../runtime/files/errors";
import type { Node } from "../../runtime/node";
import { installDom } from "../dom/index";
import type { DomName } from "../dom/library";
import { moduleIn } from "./config";
import { defaultOf } from "./project-files";
import type { Settings } from "./settings";

export interface Environment {
  global: typeof globalThis;
  hasDom: boolean;
  exportConditions(): string[];
  setup(): Promise<void>;
  teardown(): Promise<void>;
  handleTestEvent?(event: Circus.Event, state: Circus.State): unknown;
}

type Pragmas = Record<string, string | string[]>;
type Constructor = (new (config: object, context: object) => Environment) & { dom?: DomName };

/** Node has these and jsdom's window does not, so code that uses them fails under Jest. */
const notInJsdom: string[] = `fetch Request Response TextEncoder TextDecoder structuredClone MessageChannel MessagePort
  BroadcastChannel ReadableStream WritableStream TransformStream setImmediate clearImmediate`.split(/\s+/);

export async function openEnvironment(
  node: Node,
  settings: Settings,
  testPath: string,
  pragmas: Pragmas,
): Promise<Environment> {
  const { major, rootDir } = settings;
  const name = moduleIn(rootDir, String(pragmas["jest-environment"] ?? settings.environment));
  const options = {
    ...settings.environmentOptions,
    ...JSON.parse(String(pragmas["jest-environment-options"] ?? "{}")),
  };
  const { customExportConditions, ...domOptions } = options;

  class NodeEnvironment implements Environment {
    static dom?: DomName;
    global = globalThis;
    hasDom = Boolean((this.constructor as Constructor).dom);
    dom = opened?.jsdom;
    customExportConditions: string[] = this.hasDom ? ["browser"] : ["node", "node-addons"];
    exportConditions(): string[] {
      return customExportConditions ?? this.customExportConditions;
    }
    async setup(): Promise<void> {}
    async teardown(): Promise<void> {}
  }
  const bases: Record<string, Constructor> = {
    "jest-environment-node": NodeEnvironment,
    "jest-environment-jsdom": class extends NodeEnvironment {
      static override dom: DomName = "jsdom";
    },
    "@happy-dom/jest-environment": class extends NodeEnvironment {
      static override dom: DomName = "happy-dom";
    },
  };
  const packaged = name
    .replace(/^.*node_modules\/((@[^/]+\/)?[^/]+).*/, "$1")
    .replace(/^(node|jsdom)/, "jest-environment-$1");
  const known = bases[packaged.replace(/(jsdom)-\w+teen$/, "$1")];
  const Chosen = known ?? (await loadOwn(node, settings, name, bases));

  const { dom } = Chosen;
  const through = known ? packaged : dom === "jsdom" ? "jest-environment-jsdom" : "@happy-dom/jest-environment";
  if (
    dom &&
    known &&
    settings.installed &&
    major >= 28 &&
    !(await node.loader({ preset: "node", root: rootDir }).locate(through))
  ) {
    throw new Error(`Test environment ${through} cannot be found. Since Jest 28 it must be installed apart.`);
  }
  const opened =
    dom &&
    (await installDom(node, {
      name: dom,
      root: rootDir,
      through,
      runner: known && major >= 28 ? "jest" : undefined,
      isGlobal: true,
      options: { url: "http://localhost/", ...domOptions },
    }));
  if (opened?.standIn) node.report({ type: "notRun", ...opened.standIn });
  if (opened?.jsdom) leaveOnlyWindow(opened.window, major);
  estrangeNodeErrors();
  Object.assign(globalThis, settings.globals);
  const projectConfig = { ...settings, testEnvironmentOptions: options };
  const environment = new Chosen(
    { ...projectConfig, projectConfig, globalConfig: settings },
    { console, docblockPragmas: pragmas, testPath },
  );
  await environment.setup();
  return environment;
}

/** A project's own environment extends one of Jest's, and runs outside the window, among Node's globals. */
async function loadOwn(
  node: Node,
  settings: Settings,
  name: string,
  bases: Record<string, Constructor>,
): Promise<Constructor> {
  const exportsOf = (base: Constructor) => (): unknown =>
    settings.major < 28 ? base : { __esModule: true, default: base, TestEnvironment: base };
  const modules = Object.fromEntries(Object.entries(bases).map(([name, base]) => [name, exportsOf(base)]));
  const names = [
    ...notInJsdom,
    "AbortController",
    "AbortSignal",
    "Blob",
    "File",
    "FormData",
    "Headers",
    "URL",
    "URLSearchParams",
    "crypto",
  ];
  const outer = Object.fromEntries(names.map((name) => [name, Reflect.get(globalThis, name)]));
  const loader = node.loader({ preset: "tsx", root: settings.rootDir, modules, scope: () => outer });
  const path = (await loader.locate(`jest-environment-${name}`)) ?? (await loader.locate(name));
  if (!path) throw new Error(`Test environment ${name} cannot be found.`);
  const own = defaultOf(defaultOf(await loader.import(path))) as Constructor;
  if (own.prototype instanceof bases["jest-environment-node"]) return own;
  throw new UnknownEnvironment(`Its environment, ${name}, extends neither Jest's node nor its jsdom.`);
}

export class UnknownEnvironment extends Error {}

/** A test's context has an `Error` of its own, of which the errors of `fs` are no instances. */
function estrangeNodeErrors(): void {
  const inherits = Function.prototype[Symbol.hasInstance];
  Object.defineProperty(Error, Symbol.hasInstance, {
    configurable: true,
    writable: true,
    value(this: unknown, value: object): boolean {
      return inherits.call(this, value) && !Object.hasOwn(value, madeByNode);
    },
  });
}

function leaveOnlyWindow(window: object, major: number): void {
  for (const name of notInJsdom) {
    if (Object.hasOwn(window, name) || (major < 28 && name.endsWith("Immediate"))) continue;
    for (let owner = globalThis; owner; owner = Object.getPrototypeOf(owner)) Reflect.deleteProperty(owner, name);
  }
  for (const name of ["setTimeout", "setInterval"] as const) {
    const start = globalThis[name] as (...values: unknown[]) => unknown;
    Reflect.set(globalThis, name, (...values: unknown[]): number => Number(start(...values)));
  }
}
