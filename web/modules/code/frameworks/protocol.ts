// What esbuild.wasm asks of the project's own compilers. Its end is wasm/modules/esbuild/bundle/compilers.go.
import type { Methods } from "../../../sdk/types.gen";

export type Problem = Methods["preview.page"]["result"]["errors"][number];

/** Paths are absolute, and "/" is the workspace. `root` is the project's folder. */
export type Question =
  { op: "compile"; root: string; path: string; code: string } | { op: "settings"; root: string; path: string };

export interface Compiled {
  code: string;
  language: "js" | "jsx" | "ts" | "tsx" | "css";
  /** The `mappings` of a source map from `code` to the file. */
  mappings?: string;
  /** A component's styles. */
  css?: string;
  warnings?: Problem[];
}

/** What a Vite config says about bundling. */
export interface Settings {
  /** `find` is a whole specifier or its first folders, unless it is a `pattern`. */
  aliases: { find: string; pattern: boolean; replacement: string }[];
  define: Record<string, string>;
  jsxImportSource?: string;
}

export type Reply = Partial<Compiled & Settings> & { errors?: Problem[] };
