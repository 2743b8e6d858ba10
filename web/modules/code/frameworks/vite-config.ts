// What a project's Vite config says about bundling.
import type { Node } from "../runtime/node";
import { aliasList, type Config } from "../testing/vitest/config";
import { configLoader } from "../testing/vitest/config-loader";
import { applyPlugins } from "../testing/vitest/plugins";
import type { Settings } from "./protocol";

/** The version of Vitest whose defaults a config may import. They make no difference to a build. */
const vitestMajor: number = 4;

export async function readSettings(node: Node, root: string, path: string): Promise<Settings> {
  const env = { command: "serve", mode: "development" } as const;
  const exported = await (await configLoader(node, root, vitestMajor, new Set()).import(path)).default;
  const given: Config = typeof exported === "function" ? await exported(env) : exported;
  const { resolve, define = {}, esbuild } = (await applyPlugins({ ...given }, env)).config;
  return {
    aliases: aliasList(resolve?.alias)
      .filter(({ replacement }) => typeof replacement === "string")
      .map(({ find, replacement }) =>
        typeof find === "string"
          ? { find, pattern: false, replacement }
          : { find: (find.ignoreCase ? "(?i)" : "") + find.source, pattern: true, replacement },
      ),
    define: Object.fromEntries(
      Object.entries(define).map(([name, value]) => [
        name,
        typeof value === "string" ? value : (JSON.stringify(value) ?? "undefined"),
      ]),
    ),
    jsxImportSource: esbuild ? (esbuild.jsxImportSource as string | undefined) : undefined,
  };
}

/** What a plain alias makes of a stylesheet's import. */
export function aliasIn(settings: Settings | undefined, specifier: string): string | undefined {
  const alias = settings?.aliases.find(
    ({ find, pattern }) => !pattern && `${specifier}/`.startsWith(find.replace(/\/?$/, "/")),
  );
  return alias && alias.replacement + specifier.slice(alias.find.length);
}
