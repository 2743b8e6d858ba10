// The paths that programs give, where they differ from a disk's.
import { pathToFilename } from "@jsonjoy.com/fs-core";
import { Refusal } from "./mirror";

/** node:path turns "assets://a" into "assets:/a" or "/src/assets:/a", which mean the same. */
export function spelled<Path>(path: Path): Path | string {
  const name = path instanceof URL ? pathToFilename(path) : path;
  return typeof name === "string" && name.includes(":")
    ? name.replace(/^(?:.*\/)?(agent|assets):(\/+|$)/, "/$1:/")
    : name;
}

/** Node would stop at "/", and so quietly take another file for the one that was meant. */
export function keepInside(path: unknown, cwd: string): void {
  if (typeof path !== "string" || path.startsWith("/") || !path.includes("..")) return;
  let depth = 0;
  for (const step of `${cwd}/${path}`.split("/")) {
    depth += step === ".." ? -1 : Number(step !== "" && step !== ".");
    if (depth < 0) throw new Refusal({ code: "invalid_arguments", message: "It is outside the workspace." });
  }
}
