// The questions that resolving asks of the files. A miss or a refusal is thrown on, so no guess is remembered.
import type { Fs } from "../node";
import { coded, codeOf } from "./errors";
import { join, upwardsFrom } from "./paths";

export type Manifest = Record<string, unknown> & { folder: string };

export class Disk {
  /** Taken at the start, since tests replace the functions of `fs`. */
  #fs: Pick<Fs, "statSync" | "readFileSync" | "realpathSync" | "readdirSync">;
  #manifests: Map<string, Manifest | undefined> = new Map();

  /** Only what exists, since a program may yet write the rest. */
  #kinds: Map<string, "file" | "folder"> = new Map();
  #reals: Map<string, string> = new Map();

  constructor({ statSync, readFileSync, realpathSync, readdirSync }: Fs) {
    this.#fs = { statSync, readFileSync, realpathSync, readdirSync };
  }

  kindOf(path: string): "file" | "folder" | undefined {
    try {
      const stats = !this.#kinds.has(path) && this.#fs.statSync(path, { throwIfNoEntry: false });
      if (stats) this.#kinds.set(path, stats.isDirectory() ? "folder" : "file");
      return this.#kinds.get(path);
    } catch (error) {
      if (/^(ENOENT|ENOTDIR|EINVAL|ENAMETOOLONG|ELOOP|ERR_INVALID_ARG_VALUE)$/.test(codeOf(error) ?? ""))
        return undefined;
      throw error;
    }
  }

  real(path: string): string {
    const real = this.#reals.get(path) ?? this.#fs.realpathSync(path);
    this.#reals.set(path, real);
    return real;
  }

  text(path: string): string {
    return this.#fs.readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  }

  base64(path: string): string {
    return this.#fs.readFileSync(path, "base64");
  }

  paths(folder: string): string[] {
    return this.#fs.readdirSync(folder).map((name) => join(folder, name));
  }

  manifest(folder: string): Manifest | undefined {
    if (!this.#manifests.has(folder)) this.#manifests.set(folder, this.#readManifest(folder));
    return this.#manifests.get(folder);
  }

  /** The package that a folder is in. */
  scopeOf(folder: string): Manifest | undefined {
    for (const above of upwardsFrom(folder)) {
      if (above.endsWith("/node_modules")) break;
      const manifest = this.manifest(above);
      if (manifest) return manifest;
    }
    return undefined;
  }

  #readManifest(folder: string): Manifest | undefined {
    const path = join(folder, "package.json");
    if (this.kindOf(path) !== "file") return undefined;
    const text = this.text(path);
    try {
      return { ...JSON.parse(text), folder };
    } catch (error) {
      throw coded("ERR_INVALID_PACKAGE_CONFIG", `Invalid package config ${path}: ${(error as Error).message}`);
    }
  }
}
