// Vite's .env files.
import { resolve } from "node:path";
import { parse } from "dotenv";
import type { Node } from "../../runtime/node";
import { listOf } from "./config.ts";

/** As Vite's `loadEnv`. A file that the guard keeps back is passed over, and added to `withheld`. */
export function loadEnv(
  node: Node,
  withheld: Set<string>,
  mode: string,
  folder: string | false,
  prefixes: string | string[] = "VITE_",
): Record<string, string> {
  const names = [".env", ".env.local", `.env.${mode}`, `.env.${mode}.local`];
  const values: Record<string, string> = {};
  for (const path of folder === false ? [] : names.map((name) => resolve(folder, name))) {
    try {
      if (node.fs.existsSync(path)) Object.assign(values, parse(node.fs.readFileSync(path, "utf8")));
    } catch (error) {
      if (node.isMiss(error)) throw error;
      if (Object(error).code === "EACCES") withheld.add(path);
    }
  }
  const { env } = node.process;
  for (const [name, value] of Object.entries(values)) {
    values[name] = value.replace(/\\\$|\$(\w+)|\$\{(\w+)(?::?-([^{}]*))?\}/g, (mark, bare, braced, otherwise = "") =>
      mark === "\\$" ? "$" : env[bare ?? braced] || values[bare ?? braced] || otherwise,
    );
  }
  const exposed = ([name]: [string, unknown]): boolean => listOf(prefixes).some((prefix) => name.startsWith(prefix));
  return Object.fromEntries(Object.entries({ ...values, ...env }).filter(exposed)) as Record<string, string>;
}
