// What a sandbox's loader asks the page to compile, and what it gets.
import type { Hoist } from "../runtime/loader/rules";

export type Language = "js" | "jsx" | "ts" | "tsx";

/** Holds all that the result depends on, and no path, so that it is its own key in a cache. */
export interface Unit {
  code: string;
  /** "jsx" is tried as plain JavaScript first. */
  language: Language;
  /** "either" is a module if it does not parse as CommonJS. */
  kind: "module" | "commonjs" | "either";
  compilerOptions?: Record<string, unknown>;
  define?: Record<string, string>;
  hoist?: Hoist & { to: "file" | "block" };
  importsInPlace?: boolean;
  /** What it waits for is first given to `awaitMarks`. */
  marksAwaits?: boolean;
  /** Only its types are taken out, for another compiler to read it. */
  typesOnly?: boolean;
}

export interface Import {
  specifier: string;
  line: number;
  column: number;
  /** The attribute of that name. */
  type?: string;
  /** The names that it binds, and those that it only exports again. */
  names: string[];
  forwarded: string[];
  /** It is an `export *`. */
  star?: boolean;
  /** Hoisted calls need it. */
  early?: boolean;
}

export interface Shape {
  imports: Import[];
  /** Each export whose value is not a variable of the same name: another variable, or a name of the nth import. */
  sources: [exported: string, name: string, from?: number][];
  /** It has a top-level await. */
  async: boolean;
  /** The code loads each import itself. */
  importsInPlace?: boolean;
  /** The literal arguments of each `import.meta.glob`. */
  globs: unknown[][];
}

/**
 * A module's code is the body of a generator, which gives its exports to `link.export`, yields, runs the hoisted calls,
 * yields, and runs the rest. It reads `imports[n].name`, and uses `link.meta`, `link.load(n)` and `dynamicImport`.
 */
export const variables = { link: "__link", imports: "__imports", dynamicImport: "$mport" } as const;

/** A global, whose `value` takes what is awaited, and whose `each` takes what is iterated with waits. */
export const awaitMarks: string = "__awaits";

export interface Script {
  code: string;
  /** Undefined for CommonJS. */
  module?: Shape;
  /** Mappings of our own edits. A segment starts a run of unchanged text, unless it has a name. */
  edits?: string;
  /** Mappings from the text that was edited back towards the file. */
  maps: string[];
}

/** Both numbers count from 1. */
export interface Fault {
  message: string;
  line: number;
  column: number;
}

export type Compiled = Script | { fault: Fault; maps: string[] };
