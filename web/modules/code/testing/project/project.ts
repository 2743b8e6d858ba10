// The workspace's files and packages, as far as choosing a test runner needs them.
import { load } from "js-yaml";
import { absolute, isWithin, matcher } from "../globs";

export interface Package {
  root: string;
  name: string;
  scripts: Record<string, string>;
  /** The names of all that it depends on. */
  dependencies: string[];
  manifest: Record<string, unknown>;
  /** Why its package.json could not be read. */
  fault?: string;
}

export const sourceFile: RegExp = /\.([cm]?[jt]s|[jt]sx)$/;
export const testFile: RegExp = /\.(test|spec)\.([cm]?[jt]s|[jt]sx)$/;

export class Project {
  readonly #names: Set<string>;
  readonly #packages: Map<string, Promise<Package>> = new Map();
  /** The folders that have a package.json, each before those within it. */
  readonly roots: string[];

  /** Paths are absolute and sorted. The sources that git ignores count only for what a runner or a shell finds. */
  constructor(
    readonly files: string[],
    readonly read: (path: string) => Promise<string>,
    readonly ignored: string[] = [],
  ) {
    this.#names = new Set(files);
    const manifests = files.filter((path) => path.endsWith("/package.json"));
    this.roots = manifests.map((path) => absolute(path, "..")).sort();
  }

  has(path: string): boolean {
    return this.#names.has(path);
  }

  under(folder: string): string[] {
    return this.files.filter((path) => isWithin(folder, path));
  }

  /** What a runner in `folder` chooses its tests from. */
  sources(folder: string): string[] {
    const all = [...this.files, ...this.ignored];
    return all.filter((path) => isWithin(folder, path) && sourceFile.test(path)).sort();
  }

  /** The packages that hold `path`, the nearest first. */
  above(path: string): Promise<Package[]> {
    const roots = this.roots.filter((root) => isWithin(root, path)).reverse();
    return Promise.all(roots.map((root) => this.package(root)));
  }

  package(root: string): Promise<Package> {
    const found = this.#packages.get(root) ?? this.#load(root);
    this.#packages.set(root, found);
    return found;
  }

  /** The packages of the npm, Yarn, pnpm or Lerna workspace at `root`. */
  async members(root: string): Promise<Package[]> {
    const { workspaces } = (await this.package(root)).manifest;
    const patterns: unknown[] = [Object(workspaces).packages ?? workspaces].flat();
    for (const path of ["pnpm-workspace.yaml", "lerna.json"].map((name) => absolute(root, name))) {
      if (!this.has(path)) continue;
      patterns.push(...[Object(load(await this.read(path))).packages].flat());
    }
    const listed = matcher(
      root,
      patterns.filter((pattern) => typeof pattern === "string"),
    );
    return Promise.all(this.roots.filter((inner) => inner !== root && listed(inner)).map((at) => this.package(at)));
  }

  /** What a shell makes of a pattern in `folder`: the files and folders that match, or else the pattern itself. */
  expand(folder: string, pattern: string): string[] {
    // Scripts run in sh, where ** is *.
    const matches = matcher(folder, [pattern], { noglobstar: true });
    const found = new Set<string>();
    const seen = new Set<string>();
    for (let path of [...this.files, ...this.ignored]) {
      for (; path && !seen.has(path); path = path.slice(0, path.lastIndexOf("/"))) {
        seen.add(path);
        if (matches(path)) found.add(path);
      }
    }
    const inside = folder === "/" ? 1 : folder.length + 1;
    const names = [...found].sort().map((path) => (isWithin(folder, path) ? path.slice(inside) : path));
    return names.length ? names : [pattern];
  }

  async #load(root: string): Promise<Package> {
    const path = absolute(root, "package.json");
    let manifest: Record<string, unknown> = {};
    let fault: string | undefined;
    try {
      if (this.has(path)) manifest = Object(JSON.parse(await this.read(path)));
    } catch (thrown) {
      fault = `It could not be read, so the project's runner is not known: ${Object(thrown).message}`;
    }
    const scripts = Object.entries(Object(manifest.scripts)).filter(([, text]) => typeof text === "string");
    return {
      root,
      name: String(manifest.name ?? ""),
      scripts: Object.assign(Object.create(null), Object.fromEntries(scripts)),
      dependencies: Object.keys({ ...Object(manifest.dependencies), ...Object(manifest.devDependencies) }),
      manifest,
      fault,
    };
  }
}
