#!/usr/bin/env node
// The npm package's command, which copies or serves the files that a page loads.
import { once } from "node:events";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { runtimeFiles, runtimeFolder, runtimeHandler } from "./runtime.js";

const usage = `Usage:
  tabkeel copy DIR           Copy the script and all that it loads to DIR, such as public/tabkeel.
  tabkeel serve [--port N]   Serve the same files on 127.0.0.1. The port is 8421; 0 takes any free one.`;

const panelPage = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Tabkeel</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,"><script src="/tabkeel.js"></script>
<body style="margin:0"><tabkeel-agent style="height:100dvh"></tabkeel-agent>`;

class UsageError extends Error {}

/** @param {string} folder */
function copy(folder) {
  const names = runtimeFiles();
  // Names such as worker.js may be the user's own, so only an earlier copy is written over.
  if (existsSync(folder) && readdirSync(folder).length > 0 && !existsSync(join(folder, "tabkeel.wasm"))) {
    throw new Error(`${folder} holds other files; name a folder for Tabkeel alone, such as ${join(folder, "tabkeel")}`);
  }
  for (const name of names) cpSync(join(runtimeFolder, name), join(folder, name));
  console.log(`Copied ${names.length} files to ${folder}. Load tabkeel.js or tabkeel.mjs from there.`);
}

/** @param {string} port */
async function serve(port) {
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new UsageError(`"${port}" is not a port from 0 to 65535`);
  const files = runtimeHandler();
  const server = createServer((request, response) => {
    if (request.url !== "/") return files(request, response);
    response.writeHead(200, { "Content-Type": "text/html", "Content-Security-Policy": "frame-ancestors 'self'" });
    response.end(panelPage);
  });
  await once(server.listen(Number(port), "127.0.0.1"), "listening").catch((error) => {
    throw new Error(`cannot use port ${port} (${error.code}); choose another, or --port 0 for any free one`);
  });
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
  console.log(`Tabkeel is at ${url}\nIn a page: <script src="${url}tabkeel.js"></script>\nPress Ctrl+C to stop.`);
}

/** @param {string[]} args */
function parse(args) {
  try {
    return parseArgs({
      // The native command spells it with one dash.
      args: args.map((arg) => arg.replace(/^-port\b/, "--port")),
      options: { port: { type: "string" }, help: { type: "boolean", short: "h" } },
      allowPositionals: true,
    });
  } catch (error) {
    throw new UsageError(/** @type {Error} */ (error).message);
  }
}

try {
  const { values, positionals } = parse(process.argv.slice(2));
  const [command, ...rest] = positionals;
  if (values.help || command === "help") console.log(usage);
  else if (command === "copy" && rest.length === 1 && rest[0] && !values.port) copy(rest[0]);
  else if (command === "serve" && rest.length === 0) await serve(values.port ?? "8421");
  else throw new UsageError("give one of these commands");
} catch (error) {
  console.error(`tabkeel: ${/** @type {Error} */ (error).message}`);
  if (error instanceof UsageError) console.error(usage);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
