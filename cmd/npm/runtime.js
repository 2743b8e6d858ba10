// The built files that a page loads: listing them, and answering a request for one.
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { extname, join, sep } from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";

export const runtimeFolder = fileURLToPath(new URL("../../dist", import.meta.url));

/** What a checkout's dist/ holds beside the runtime. */
const notLoaded = /^(ide|extension|examples|types)\/|^index\.html$|^tabkeel-extension\.zip$|\.d\.ts$/;

/** @type {Record<string, string>} */
const contentTypes = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".mjs": "text/javascript; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/** @returns {string[]} The files' paths under `runtimeFolder`, with forward slashes. */
export function runtimeFiles() {
  if (!existsSync(join(runtimeFolder, "tabkeel.wasm"))) {
    throw new Error("this copy of Tabkeel was not built; install it again with its prepare script allowed");
  }
  return readdirSync(runtimeFolder, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => !notLoaded.test(name) && statSync(join(runtimeFolder, name)).isFile())
    .sort();
}

/** @returns {import("node:http").RequestListener} A handler that knows the listed names and no other path. */
export function runtimeHandler() {
  const names = new Set(runtimeFiles());
  return (request, response) => {
    const name = (request.url ?? "").split("?")[0].slice(1);
    if (!names.has(name)) return response.writeHead(404).end();
    response.writeHead(200, {
      "Content-Type": contentTypes[extname(name)] ?? "application/octet-stream",
      "X-Content-Type-Options": "nosniff",
      // The files are public, and a page of any origin may embed them.
      "Access-Control-Allow-Origin": "*",
      "Cross-Origin-Resource-Policy": "cross-origin",
      "Cache-Control": "no-cache",
    });
    // On a failure the pipeline closes the connection, which tells the browser.
    pipeline(createReadStream(join(runtimeFolder, name)), response, () => {});
  };
}
