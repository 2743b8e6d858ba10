import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

/** The errors that the real tsc prints for a folder, as `check` gives them. */
export function tscErrors(folder: string, ...flags: string[]) {
  const tsc = resolve("node_modules/typescript6/bin/tsc");
  const { stdout } = spawnSync(process.execPath, [tsc, ...flags, "--pretty", "false"], {
    cwd: folder,
    encoding: "utf8",
  });
  return Array.from(stdout.matchAll(/^(.+)\((\d+),(\d+)\): error TS(\d+): (.*(?:\n .*)*)/gm), (found) => {
    const [, file, line, column, code, message] = found;
    return { file, line: Number(line), column: Number(column), code: Number(code), message };
  });
}
