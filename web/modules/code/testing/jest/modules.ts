// The loader of one test file, with Jest's rules, its mocks and the `jest` object.
import { ModuleMocker } from "jest-mock";
import type { Hoist, Loader, Rules } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";
import type { Environment } from "./environment";
import { createJest, type Parts } from "./jest-object";
import { ModuleMocks } from "./mocks";
import type { Settings } from "./settings";
import { Timers } from "./timers";
import { esmTest, transformRules } from "./transform";

const hoist: Hoist = {
  objects: ["jest"],
  from: ["@jest/globals"],
  calls: ["mock", "unmock", "deepUnmock", "enableAutomock", "disableAutomock"],
};
const notInEsm: object = { require: undefined, module: undefined, __dirname: undefined, __filename: undefined };

/** `globals` holds `test`, `expect` and the like by the time that a module asks for them. */
export async function openModules(
  node: Node,
  settings: Settings,
  environment: Environment,
  globals: object,
  testPath: string,
): Promise<Parts> {
  const isEsm = esmTest(node, settings);
  const mocker = new ModuleMocker(globalThis);
  const mocks = new ModuleMocks(settings, mocker, () => loader, isEsm);
  const objects = new Map<string, object>();
  const jestOf = (path: string): object => {
    if (!objects.has(path)) objects.set(path, createJest(parts, path));
    return objects.get(path) as object;
  };
  const loader: Loader = node.loader({
    // There modules are linked as the language says, and are still found without their extensions.
    preset: (await node.settled(() => isEsm(testPath))) ? "script" : "jest",
    root: settings.rootDir,
    ignoresMaps: settings.major < 28,
    conditions: environment.exportConditions(),
    extensions: settings.extensions,
    moduleDirectories: settings.moduleDirectories,
    tsconfigPaths: false,
    alias: mapperOf(settings),
    modules: { "@jest/globals": (parent) => ({ ...globals, jest: jestOf(parent) }) },
    ...(await transformRules(node, settings)),
    compilerOptions: settings.compilerOptions,
    tsconfig: settings.tsconfig,
    importsInPlace: settings.importsInPlace,
    hoist,
    scope: (path) => (isEsm(path) ? { ...notInEsm } : settings.injectGlobals ? { jest: jestOf(path) } : {}),
    meta: (path) => {
      if (isEsm(path)) return { jest: jestOf(path) };
      throw new SyntaxError("Cannot use 'import.meta' outside a module");
    },
    mock: (request) => {
      parts.onLoad?.();
      return mocks.standIn(request);
    },
    companions: (request) => mocks.doublesOf(request),
  });
  const parts: Parts = {
    major: settings.major,
    loader,
    mocker,
    mocks,
    timers: new Timers(settings, mocker, environment.hasDom),
  };
  return parts;
}

function mapperOf({ mapper }: Settings): Rules["alias"] {
  const rows = mapper.map(([pattern, targets]) => ({ pattern: new RegExp(pattern), targets }));
  return (specifier) => {
    for (const { pattern, targets } of rows) {
      const match = pattern.exec(specifier);
      if (match) return targets.map((target) => target.replace(/\$(\d+)/g, (_, group) => match[group] ?? ""));
    }
  };
}
