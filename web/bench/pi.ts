import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import manifest from "./package.json" with { type: "json" };

export const piName: string = `pi-agent-core ${manifest.devDependencies["@earendil-works/pi-agent-core"]}`;

/** Bundles and minifies a peer, as an app would ship it. The script sets the global `pi`. */
export function bundlePi(name: "pi" | "pi-whole"): string {
  const entry = fileURLToPath(new URL(`peers/${name}.js`, import.meta.url));
  const flags = ["--bundle", "--minify", "--global-name=pi", "--external:node:*"];
  const esbuild = ["run", "github.com/evanw/esbuild/cmd/esbuild", entry, ...flags];
  return execFileSync("go", esbuild, { encoding: "utf8", maxBuffer: Infinity });
}
