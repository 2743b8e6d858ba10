// What the plan tells the run of one file. Paths are absolute, and patterns are regular expressions.
import type { Config } from "@jest/types";

/** The settings that a config or a command line may hold, with those that Jest has since dropped. */
export type Options = Omit<Config.InitialOptions, "projects"> & {
  projects?: (string | Options)[];
  timers?: "real" | "fake" | "legacy" | "modern";
  testURL?: string;
  setupTestFrameworkScriptFile?: string;
};

/** What a compiler accepts beyond plain CommonJS. */
export interface Syntax {
  modules: boolean;
  types: boolean;
  jsx: boolean;
  /** It is Babel, which checks the factories of mocks. */
  babel?: boolean;
}

export type Transformer = { pattern: string } & (
  | { kind: "loader"; syntax: Syntax }
  | { kind: "own"; module: string; options: unknown }
  /** Those of react-scripts, for styles and for every other file. */
  | { kind: "style" | "asset" }
);

export interface Transforms {
  transformers: Transformer[];
  ignored: string[];
  tsconfig?: string;
  /** TypeScript leaves an import where it is written, and Babel lifts it. */
  importsInPlace?: boolean;
  compilerOptions: Record<string, unknown>;
}

export interface Settings extends Transforms {
  /** The major version of Jest that the project uses. */
  major: number;
  installed: boolean;
  /** Whether tests run under Jasmine, as they do by default before Jest 27. */
  jasmine: boolean;
  /** Whether the run has several files. */
  several?: boolean;
  /** What becomes of the timers that tests leave: they run in Jest's own process, perhaps in a worker's, or not at all. */
  leftovers: "run" | "may run" | "dropped";
  rootDir: string;
  env: Record<string, string>;
  /** Extensions that are always ES modules. Undefined without --experimental-vm-modules, when no file is one. */
  esmExtensions?: string[];
  extensions: string[];
  moduleDirectories: string[];
  mapper: [pattern: string, targets: string[]][];
  /** The files in `__mocks__` folders. */
  doubles: string[];
  unmocked: string[];
  environment: string;
  environmentOptions: Record<string, unknown>;
  globals: Record<string, unknown>;
  globalSetup?: string;
  globalTeardown?: string;
  setupFiles: string[];
  setupFilesAfterEnv: string[];
  snapshotSerializers: string[];
  snapshotResolver?: string;
  snapshotFormat: Config.ProjectConfig["snapshotFormat"];
  updateSnapshot: Config.SnapshotUpdateState;
  fakeTimers: Config.ProjectConfig["fakeTimers"];
  injectGlobals: boolean;
  maxConcurrency: number;
  testTimeout?: number;
  testNamePattern?: string;
  automock?: boolean;
  clearMocks?: boolean;
  resetMocks?: boolean;
  restoreMocks?: boolean;
  resetModules?: boolean;
  waitForUnhandledRejections?: boolean;
}
