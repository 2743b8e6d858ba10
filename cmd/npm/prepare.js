// Builds what the package holds: before `npm pack`, and when npm installs it from a git URL.
import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";

// npm also runs `prepare` after it has installed this repository's own dependencies, which needs no build.
const { npm_lifecycle_event: event, npm_config_local_prefix: project } = process.env;
if (event === "prepare" && project && realpathSync(project) === realpathSync(".")) process.exit();

// Output goes to stderr, since scripts read the tarball's name from the stdout of `npm pack`.
/** @type {import("node:child_process").SpawnSyncOptions} */
const toStderr = { stdio: ["ignore", 2, 2] };

if (spawnSync("go", ["version"]).error) {
  console.error(
    `Building Tabkeel from its sources needs Go 1.26 or later on PATH.
Install Go from https://go.dev/dl/, or install a tarball made by \`npm pack\`, which needs none.`,
  );
  process.exit(1);
}
// A fresh clone. The flags undo settings that the outer npm would pass on.
const install = "npm ci --include=dev --no-dry-run --no-audit --no-fund";
if (!existsSync("node_modules") && spawnSync(install, { ...toStderr, shell: true }).status !== 0) process.exit(1);
process.exitCode = spawnSync("go", ["run", "./cmd/build", "-package"], toStderr).status ?? 1;
