// How each preset finds modules, where the rules do not say otherwise.
import type { Preset, Rules } from "./rules";

export type Search = Required<
  Pick<Rules, "conditions" | "extensions" | "mainFields" | "moduleDirectories" | "tsconfigPaths">
>;

const node: Search = {
  conditions: ["node", "module-sync"],
  extensions: [".js", ".json"],
  mainFields: ["main"],
  moduleDirectories: ["node_modules"],
  tsconfigPaths: false,
};

const tsx: Search = { ...node, extensions: [".ts", ".tsx", ".jsx", ".js", ".json"], tsconfigPaths: true };

const presets: Record<Preset, Search> = {
  node,
  tsx,
  script: { ...tsx, extensions: [".tsx", ".ts", ".jsx", ".js", ".json"], mainFields: ["main", "module"] },
  vite: {
    ...node,
    conditions: ["node", "development"],
    extensions: [".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json"],
  },
  jest: {
    ...node,
    conditions: ["node"],
    extensions: [".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".json"],
  },
};

export function searchOf(rules: Rules): Search {
  const entries = Object.entries(presets[rules.preset]);
  return Object.fromEntries(entries.map(([key, value]) => [key, rules[key as keyof Search] ?? value])) as Search;
}
