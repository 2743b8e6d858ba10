// The loader finds its files beside import.meta.url, which a bundler moves.
// This plugin puts the files into the app, and tells the loader where they went.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { runtimeFiles, runtimeFolder, runtimeHandler } from "./runtime.js";

/**
 * Adds the files to the build, in a folder named for their content, since hosts cache assets for good.
 * @param {import("vite").Rolldown.PluginContext} build
 * @param {string} assetsDir
 * @returns {string} An expression for the URL of one of them.
 */
function emitRuntime(build, assetsDir) {
  const files = runtimeFiles().map((name) => ({ name, source: readFileSync(join(runtimeFolder, name)) }));
  const version = files.reduce((hash, { source }) => hash.update(source), createHash("sha256")).digest("hex");
  const folder = posix.join(assetsDir, `tabkeel-${version.slice(0, 12)}`);
  const references = new Map(
    files.map(({ name, source }) => [name, build.emitFile({ type: "asset", fileName: `${folder}/${name}`, source })]),
  );
  // With an absolute `base`, Vite gives a path with no origin.
  return `new URL(import.meta.ROLLUP_FILE_URL_${references.get("client.js")}, import.meta.url).href`;
}

/** @returns {import("vite").Plugin} */
export default function tabkeel() {
  /** @type {import("vite").ResolvedConfig} */
  let config;
  return {
    name: "tabkeel",
    // A dependency that Vite has bundled ahead would pass `transform` by.
    config: () => ({ optimizeDeps: { exclude: ["tabkeel"] } }),
    configResolved(resolved) {
      config = resolved;
    },
    configureServer(server) {
      server.middlewares.use(`${config.base}@tabkeel`, runtimeHandler());
    },
    transform(code, id, options) {
      if (options?.ssr || !/\/dist\/tabkeel\.mjs(\?|$)/.test(id)) return;
      const url =
        config.command === "build"
          ? emitRuntime(this, config.build.assetsDir)
          : `new URL(import.meta.url).origin + ${JSON.stringify(`${config.base}@tabkeel/`)}`;
      return { code: code.replace("import.meta.url", () => url), map: { mappings: "" } };
    },
  };
}
