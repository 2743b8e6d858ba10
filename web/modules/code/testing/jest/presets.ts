// What configs take from ts-jest, Jest and Next.js. Their own code would load a compiler only to name it.
import { join } from "node:path";
import type { Options } from "./settings";

type Make = (options?: object) => Options;

const tsJest = (pattern: string, esm: string[], babel?: string): Make => {
  return (options = {}) => ({
    ...(esm.length > 0 && { extensionsToTreatAsEsm: esm }),
    transform: { ...(babel && { [babel]: "babel-jest" }), [pattern]: ["ts-jest", { ...options }] },
  });
};

const esmTypeScript: string[] = [".ts", ".tsx", ".mts"];
const makers: Record<string, Make> = {
  Default: tsJest("^.+\\.tsx?$", []),
  DefaultEsm: tsJest("^.+\\.m?tsx?$", esmTypeScript),
  JsWithTs: tsJest("^.+\\.[tj]sx?$", []),
  JsWithTsEsm: tsJest("^.+\\.m?[tj]sx?$", [".jsx", ...esmTypeScript]),
  JsWithBabel: tsJest("^.+\\.tsx?$", [], "^.+\\.jsx?$"),
  JsWithBabelEsm: tsJest("^.+\\.m?tsx?$", [".jsx", ...esmTypeScript], "^.+\\.m?jsx?$"),
};

/** The preset of a name such as "ts-jest/presets/js-with-ts-esm", or undefined if it is not one of ts-jest's. */
export function tsJestPreset(name: string): Options | undefined {
  const match = /^ts-jest(?:\/presets\/([a-z-]+?)(?:-legacy)?)?$/.exec(name);
  const maker = (match?.[1] ?? "default").replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase());
  return match ? makers[maker]?.() : undefined;
}

function pathsToModuleNameMapper(
  paths: Record<string, string[]>,
  { prefix = "", useESM = false } = {},
): Record<string, string | string[]> {
  const mapper: Record<string, string | string[]> = {};
  const folder = prefix === "" || prefix.endsWith("/") ? prefix : `${prefix}/`;
  for (const [from, to] of Object.entries(paths)) {
    const pattern = from.split("*").map(escaped).join("(.*)");
    const targets = to.map((target) => folder + target.replaceAll("*", "$$1"));
    if (useESM && from.includes("*")) mapper[`^${pattern}\\.js$`] = targets;
    mapper[`^${pattern}$`] = targets;
  }
  if (useESM) mapper["^(\\.{1,2}/.*)\\.js$"] = "$1";
  return mapper;
}

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function defaultsOf(major: number): Required<Pick<Options, Defaulted>> {
  const script = major >= 30 ? "?([mc])[jt]s?(x)" : "[jt]s?(x)";
  const extensions =
    major >= 30
      ? "js mjs cjs jsx ts mts cts tsx json"
      : major >= 28
        ? "js mjs cjs jsx ts tsx json"
        : "js jsx ts tsx json";
  return {
    moduleDirectories: ["node_modules"],
    moduleFileExtensions: [...extensions.split(" "), "node"],
    modulePathIgnorePatterns: [],
    roots: ["<rootDir>"],
    setupFiles: [],
    setupFilesAfterEnv: [],
    snapshotFormat: major >= 29 ? { escapeString: false, printBasicPrototype: false } : {},
    testEnvironment: major >= 27 ? "node" : "jsdom",
    testMatch: [`**/__tests__/**/*.${script}`, `**/?(*.)+(spec|test).${script}`],
    testPathIgnorePatterns: ["/node_modules/"],
    transformIgnorePatterns: ["/node_modules/"],
  };
}

type Defaulted =
  | `module${"Directories" | "FileExtensions" | "PathIgnorePatterns"}`
  | `setupFiles${"" | "AfterEnv"}`
  | `test${"Environment" | "Match" | "PathIgnorePatterns"}`
  | "roots"
  | "snapshotFormat"
  | "transformIgnorePatterns";

function nextJest(): (own?: Options | (() => Promise<Options>)) => () => Promise<Options> {
  const double = (name: string): string => join("next/dist/build/jest", name);
  return (own = {}) =>
    async () => {
      const options = typeof own === "function" ? await own() : own;
      return {
        ...options,
        moduleNameMapper: {
          "^.+\\.module\\.(css|sass|scss)$": double("object-proxy.js"),
          "^.+\\.(css|sass|scss)$": double("__mocks__/styleMock.js"),
          "^.+\\.(png|jpg|jpeg|gif|webp|avif|ico|bmp|svg)$": double("__mocks__/fileMock.js"),
          "^@?next/font/": double("__mocks__/nextFontMock.js"),
          "^server-only$": double("__mocks__/empty.js"),
          ...options.moduleNameMapper,
        },
        testPathIgnorePatterns: ["/node_modules/", "/.next/", ...(options.testPathIgnorePatterns ?? [])],
        transform: { "^.+\\.(js|jsx|ts|tsx|mjs)$": "next/jest", ...options.transform },
      };
    };
}

function tsJestExports(): object {
  const exports: Record<string, unknown> = { pathsToModuleNameMapper };
  for (const [name, make] of Object.entries(makers)) {
    const preset = name.replace("Default", "defaults").replace("Js", "js").replace("Esm", "ESM");
    Object.assign(exports, { [`create${name}Preset`]: make, [`create${name}LegacyPreset`]: make, [preset]: make() });
  }
  return {
    ...exports,
    TS_EXT_TO_TREAT_AS_ESM: esmTypeScript,
    TS_TRANSFORM_PATTERN: "^.+\\.tsx?$",
    ESM_TS_TRANSFORM_PATTERN: "^.+\\.m?tsx?$",
  };
}

export const configModules: Record<string, () => unknown> = {
  "ts-jest": tsJestExports,
  "ts-jest/presets": tsJestExports,
  "ts-jest/presets/index.js": tsJestExports,
  "ts-jest/utils": tsJestExports,
  "ts-jest/jest-preset": () => makers.Default(),
  "jest-config": () => ({ defaults: defaultsOf(29) }),
  jest: () => ({ defineConfig: (config: unknown) => config }),
  "next/jest": () => nextJest,
  "next/jest.js": () => nextJest,
};
