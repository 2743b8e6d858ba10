import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import manifest from "./package.json" with { type: "json" };

/** Bundles peers/NAME.js into the page, whose global `peer` then holds its exports. Gives the name and pinned version. */
export async function loadPeer(page: Page, name: keyof typeof manifest.devDependencies): Promise<string> {
  const entry = fileURLToPath(new URL(`peers/${name}.js`, import.meta.url));
  const zlib = `--alias:node:zlib=${fileURLToPath(new URL("peers/no-zlib.js", import.meta.url))}`;
  const esbuild = ["run", "github.com/evanw/esbuild/cmd/esbuild", entry, "--bundle", "--global-name=peer", zlib];
  await page.addScriptTag({ content: execFileSync("go", esbuild, { encoding: "utf8", maxBuffer: Infinity }) });
  return `${name} ${manifest.devDependencies[name]}`;
}
