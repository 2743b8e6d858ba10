// The world that a test file runs in: its variables, its DOM, and what the global setup prepares.
import type { Loader } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";
import { installDom } from "../dom";
import type { Settings } from "./settings";

export type Teardown = () => unknown;

const usesDom: RegExp = /["'](@testing-library\/|@vue\/test-utils|react-dom\/client)|(?<![\w./-])document\.[a-z]/;

/** Gives `import.meta.env`, which is the process's with three of its variables as booleans. */
export function installEnv({ process }: Node, { env, define }: Settings): Record<string, unknown> {
  const isProduction = env.NODE_ENV === "production";
  Object.assign(process.env, { DEV: isProduction ? "" : "1", PROD: isProduction ? "1" : "", SSR: "1" }, env, {
    VITEST_MODE: "RUN",
    VITEST_POOL_ID: "1",
    VITEST_WORKER_ID: "1",
  });
  const isFlag = (name: string | symbol): boolean => name === "DEV" || name === "PROD" || name === "SSR";
  const metaEnv = new Proxy<Record<string, unknown>>(process.env, {
    get: (target, name: string) => (isFlag(name) ? Boolean(target[name]) : target[name]),
    set: (target, name, value) => Reflect.set(target, name, isFlag(name) ? (value ? "1" : "") : value),
  });
  for (const [name, expression] of Object.entries(define)) {
    const variable = /^(?:import\.meta|process)\.env\.(.+)/.exec(name)?.[1];
    if (variable) metaEnv[variable] = evaluate(expression);
  }
  return metaEnv;
}

function evaluate(expression: string): unknown {
  return new Function(`return (${expression})`)();
}

/** Vitest makes globals of `define`, so that a test can stub them. Gives those that belong on `import.meta`. */
export function installDefines({ define }: Settings): object {
  const meta = {};
  for (const [name, expression] of Object.entries(define)) {
    if (/^(process|global|process\.env|(import\.meta|process)\.env\..+)$/.test(name)) continue;
    const keys = name.replace(/^import\.meta\./, "").split(".");
    let owner = (name.startsWith("import.meta.") ? meta : globalThis) as Record<string, unknown>;
    for (const key of keys.slice(0, -1)) {
      owner[key] ??= {};
      owner = owner[key] as Record<string, unknown>;
    }
    if (name !== "import.meta.vitest") owner[keys[keys.length - 1]] = evaluate(expression);
  }
  return meta;
}

/** Runs the `globalSetup` files, which may add to `settings.provide`. */
export async function setUpGlobally({ process }: Node, loader: Loader, settings: Settings): Promise<Teardown[]> {
  const { provide, root, name } = settings;
  const project = {
    name,
    config: { ...settings.runtime, root, name },
    provide: (key: string, value: unknown): void => void Object.assign(provide, { [key]: structuredClone(value) }),
    getProvidedContext: (): object => provide,
    onTestsRerun(): void {},
  };
  const teardowns: Teardown[] = [];
  const before = new Set(Object.getOwnPropertyNames(globalThis));
  for (const file of settings.globalSetup) {
    const exports = await loader.import(file);
    const [setup, teardown] = [exports.default ?? exports.setup, exports.teardown];
    if (!setup && !teardown) throw new Error(`${file} must export setup, teardown or a default function.`);
    const returned = typeof setup === "function" ? await setup(project) : undefined;
    teardowns.push(...[teardown, returned].filter((value): value is Teardown => typeof value === "function"));
  }
  // The setup's process is not the tests', so its globals and its exit code are kept apart until the teardown.
  const added = Object.entries(Object.getOwnPropertyDescriptors(globalThis)).filter(([name]) => !before.has(name));
  const { exitCode } = process;
  for (const [name] of added) Reflect.deleteProperty(globalThis, name);
  const resume = (): void => {
    for (const [name, descriptor] of added) Reflect.defineProperty(globalThis, name, descriptor);
    process.exitCode = exitCode;
  };
  return [...teardowns, resume];
}

/** Sets up the environment that the file's comment or else the config names, and gives that name. */
export async function installEnvironment(
  node: Node,
  loader: Loader,
  { environment, root }: Settings,
  source: string,
  teardowns: Teardown[],
): Promise<string> {
  const needsDom = environment.guessed && environment.name === "node" && usesDom.test(source);
  const name = /@(?:vitest|jest)-environment\s+([\w-]+)\b/.exec(source)?.[1] ?? (needsDom ? "jsdom" : environment.name);
  const written = /@(?:vitest|jest)-environment-options\s+(.+)/.exec(source)?.[1].replace(/\*\/\s*$/, "");
  const key = name === "happy-dom" ? "happyDOM" : name;
  const options = written ? { [key]: JSON.parse(written) } : environment.options;
  if (name === "jsdom" || name === "happy-dom") {
    const { jsdom, standIn } = await installDom(node, { name, root, runner: "vitest", options: options[key] });
    if (jsdom) Object.assign(globalThis, { jsdom });
    if (standIn) node.report({ type: "notRun", ...standIn });
    node.process.env.SSR = "";
  } else if (name !== "node") {
    const custom = Object((await loader.import(/^[./]/.test(name) ? name : `vitest-environment-${name}`)).default);
    const made = await custom.setup(globalThis, options);
    teardowns.push(() => made.teardown(globalThis));
  }
  return name;
}
