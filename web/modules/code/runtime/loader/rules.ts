// What a driver may ask of the module loader. Paths are absolute, and "/" is the workspace's root.
// A module's id is its real path with any "?query", or the name of a module of Node's as "node:fs".
import type { Compiled } from "../../compile/unit";

/**
 * Whose way of finding and running modules is followed.
 * - `node`: Node's own, with its stripping of types.
 * - `tsx`: Node's, once tsx, ts-node or Babel is registered: TypeScript, JSX, tsconfig paths and imports with no
 *   extension. Where Node would take a file for CommonJS, it may have both `import` and `require`.
 * - `script`: as `tsx`, and any of the project's files may have `import`, `require` and top-level await together.
 * - `vite`: Vitest's. Inlined files get Vite's resolving, `?raw`, `?url`, `?inline`, CSS, assets, JSON with named
 *   exports, `import.meta.glob`, `require` and `__dirname`, and exports that can be spied on. The others get Node's.
 * - `jest`: everything is CommonJS, as Babel would leave it, and exports can be spied on.
 */
export type Preset = "node" | "tsx" | "script" | "vite" | "jest";

export type Awaitable<T> = T | Promise<T>;

/** Under `vite`, only inlined files are subject to the fields below, but for `modules` and `conditions`. */
export interface Rules {
  preset: Preset;
  /** The project's folder, "/" by default. Under `vite`, "/src/a" is looked for in it first. */
  root?: string;
  /** Under `node`, enums and the like are compiled, as with --experimental-transform-types. */
  transformsTypes?: boolean;

  /** A package's `exports` and `imports` are not read. */
  ignoresMaps?: boolean;
  /** Conditions of `exports` and `imports`, in place of the preset's. "import" or "require", and "default", are added. */
  conditions?: string[];
  /** With their dots and in order, in place of the preset's. */
  extensions?: string[];
  mainFields?: string[];
  /** Names looked for in each folder upwards, or absolute paths. The default is ["node_modules"]. */
  moduleDirectories?: string[];
  /** Whether `paths` and `baseUrl` of the nearest tsconfig.json count. They do under `tsx` and `script`. */
  tsconfigPaths?: boolean;
  /** What to resolve in place of a specifier. Of several, the first that exists. It must have no side effects. */
  alias?(specifier: string, parent: string): string | string[] | undefined;
  /**
   * Modules that the driver provides, by specifier, before any alias or file. The function is called for each importer.
   * An import sees the value's properties by name, and its `default` or else the value itself as the default.
   */
  modules?: Record<string, (parent: string) => unknown>;

  /**
   * Under `vite`, whether a file is inlined, and under `jest`, whether it is transformed. Undefined leaves the default:
   * all but the JavaScript in node_modules.
   */
  inline?(path: string): boolean | undefined;
  plugin?: Plugin;
  /** Laid over those of the nearest tsconfig.json, as `{ jsx: "react-jsx" }`. */
  compilerOptions?: Record<string, unknown>;
  /** The `jsx` option of a file for which nothing else says how JSX is compiled. */
  defaultJsx?: string;
  /** The tsconfig.json to use in place of the nearest. */
  tsconfig?: string;
  /** Expressions to replace, as esbuild's `define`: `{ __DEV__: "true" }`. */
  define?: Record<string, string>;

  /** Where imports become `require`, they stay where they are written, as TypeScript leaves them. Babel lifts them. */
  importsInPlace?: boolean;

  hoist?: Hoist;
  /** More variables for a module's code, as Jest's `jest`. The module may declare the same names itself. */
  scope?(path: string): Record<string, unknown>;
  /** More properties for a module's `import.meta`, as `env` and `vitest`. Their descriptors are copied. */
  meta?(path: string): object;
  /**
   * Asked at every import and require but an `actual` one, and the answer is not cached. A function stands in for the
   * module: it gives what `require` returns, or the namespace that an import sees, which is read as it is used.
   * It may be async, except for a request that is `sync`.
   */
  mock?(request: Request): (() => Awaitable<unknown>) | undefined;
  /** Files to read ahead with a module, as its double in `__mocks__`. They need not exist. No side effects. */
  companions?(request: Request): string[];
}

export interface Request {
  specifier: string;
  /** The importer's path. */
  parent: string;
  /** Undefined when nothing was found, which is an error unless a mock stands in. */
  id: string | undefined;
  sync: boolean;
}

export interface Source {
  code: string;
  /** A source map, as an object or as JSON. */
  map?: string | { mappings: string } | null;
  /** What `code` is written in. The default goes by the file's extension, and is "js" for an unknown one. */
  language?: "js" | "jsx" | "ts" | "tsx";
  /** Laid over the rules' `hoist` for this file. */
  hoist?: Pick<Hoist, "factoryGlobals">;
}

/**
 * Runs as modules are read ahead, once for each id, and before TypeScript and JSX are compiled. Undefined leaves the
 * matter to the loader. A `require` that was not read ahead fails if it meets a promise here.
 */
export interface Plugin {
  /** Gives an id, which need not be a file if `load` knows it. */
  resolve?(specifier: string, parent: string): Awaitable<string | undefined>;
  load?(id: string): Awaitable<Source | undefined>;
  transform?(code: string, id: string): Awaitable<Source | undefined>;
}

/**
 * Calls that run before a module's imports. `vi.mock(import("./a"))` becomes `vi.mock("./a")`. A string that is the
 * first argument of any method of `object` named like `mock`, `requireActual` or `importMock` is read ahead.
 */
export interface Hoist {
  /** "vi" or "jest": a global, or imported under any name from one of `from`, which are loaded first. */
  objects: string[];
  from: string[];
  /** As "mock" and "unmock". `vite` lifts them to the top of the file, and `jest` to the top of their block. */
  calls: string[];
  /** As "hoisted": lifted with the declaration that takes its value, awaited or not. */
  values?: string[];
  /** Turns on Babel's rule: beyond these globals, a factory may use only mocks and constants, which are lifted too. */
  factoryGlobals?: string[];
}

export interface Options {
  /** Passes over `mock` for this module, though not for what it imports. */
  actual?: boolean;
}

/** `parent` is the path of the file that asks, and by default one in `root`. Errors have Node's codes. */
export interface Loader {
  /** Reads the module's graph ahead, runs it and gives its namespace. Under `jest`, it is then required. */
  import(specifier: string, parent?: string, options?: Options): Promise<Record<string, unknown>>;
  /** What was not read ahead is a miss, so call `readAhead` first. */
  require(specifier: string, parent?: string, options?: Options): unknown;
  /** Gives an id, or throws. It may miss: outside `settled`, use it for what was read ahead, or use `locate`. */
  resolve(specifier: string, parent?: string, kind?: "import" | "require"): string;
  /** Resolves an import with no miss, and asks the plugin too. Undefined when there is no such module. */
  locate(specifier: string, parent?: string): Promise<string | undefined>;
  /** Fetches and compiles modules with all that they name, and runs none. Faults wait until a module is loaded. */
  readAhead(specifiers: string[], parent?: string): Promise<void>;
  /** Runs a file as the program, so that it is `require.main`. With `code`, the file need not exist. */
  main(path: string, code?: string): Promise<void>;
  /** TypeScript as JavaScript, with all of its imports of values, for another compiler to read. */
  stripTypes(code: string): Promise<Compiled>;

  /** Forgets the modules that have run, but for those to `keep`. Under `vite`, those that are not inlined stay. */
  reset(keep?: (id: string) => boolean): void;
  /** Runs `body` with no module loaded, and brings the others back when it ends or its promise settles. */
  isolate<T>(body: () => T): T;
  /** Resolves when no `import()` is under way. */
  importsSettled(): Promise<void>;
}
