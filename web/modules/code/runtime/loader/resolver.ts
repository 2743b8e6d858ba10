// Finds the module that a specifier names. It has no side effects, so it can run again after a miss.
import { resolveExports, resolveImports } from "resolve-pkg-maps";
import type { Disk, Manifest } from "./disk";
import { coded, codeOf, notFound } from "./errors";
import { extensionOf, folderOf, isInstalled, isRelative, join, pathOf, split, upwardsFrom } from "./paths";
import { type Search, searchOf } from "./presets";
import type { Rules } from "./rules";
import { Tsconfigs } from "./tsconfig";

export type Kind = "import" | "require";

interface Asking {
  parent: string;
  kind: Kind;
  /** Node's imports name a file in full. */
  exact: boolean;
  extensions: string[];
  conditions: string[];
  mainFields: string[];
}

/** What TypeScript compiles to a file of each extension. */
const sourcesOf: Record<string, string[]> = {
  ".js": [".ts", ".tsx"],
  ".jsx": [".tsx"],
  ".mjs": [".mts"],
  ".cjs": [".cts"],
};

export class Resolver {
  readonly tsconfigs: Tsconfigs;
  #disk: Disk;
  #rules: Rules;
  #search: Search;
  #isBuiltin: (name: string) => boolean;
  #found: Map<string, string> = new Map();

  constructor(disk: Disk, rules: Rules, isBuiltin: (name: string) => boolean) {
    this.#disk = disk;
    this.#rules = rules;
    this.#search = searchOf(rules);
    this.#isBuiltin = isBuiltin;
    this.tsconfigs = new Tsconfigs(disk, (name, parent) => this.#findTsconfig(name, parent), rules.tsconfig);
  }

  /** An answer that was given before. */
  known(specifier: string, parent: string, kind: Kind): string | undefined {
    return this.#found.get(`${kind}\0${parent}\0${specifier}`);
  }

  remember(specifier: string, parent: string, kind: Kind, id: string): string {
    this.#found.set(`${kind}\0${parent}\0${specifier}`, id);
    return id;
  }

  /** `registered` are the extensions that the program has added to `require.extensions`. */
  resolve(specifier: string, parent: string, kind: Kind, registered: string[] = []): string {
    const known = this.known(specifier, parent, kind);
    if (known) return known;
    const { conditions, extensions, mainFields } = this.#search;
    const asking: Asking = {
      parent,
      kind,
      exact: kind === "import" && this.#rules.preset === "node",
      extensions: [...extensions, ...registered],
      conditions: [...conditions, kind, "default"],
      mainFields,
    };
    const names = [this.#rules.alias?.(specifier, parent) ?? specifier].flat();
    const id = first(names, (name) => this.#find(name, asking));
    if (id) return this.remember(specifier, parent, kind, id);
    const whole = asking.exact && isRelative(specifier) ? join(folderOf(parent), specifier) : specifier;
    throw notFound(whole, parent, kind);
  }

  /** Where a package is looked for. */
  packageFolders(folder: string): string[] {
    return this.#search.moduleDirectories.flatMap((name) => {
      if (name.startsWith("/")) return name;
      return upwardsFrom(folder).flatMap((above) => (above.endsWith(`/${name}`) ? [] : join(above, name)));
    });
  }

  #find(specifier: string, asking: Asking): string | undefined {
    if (this.#isBuiltin(specifier)) return specifier.replace(/^(node:)?/, "node:");
    if (specifier.startsWith("node:"))
      throw coded("ERR_UNKNOWN_BUILTIN_MODULE", `No such built-in module: ${specifier}`);
    if (asking.kind === "import" && specifier.startsWith("data:")) return specifier;
    if (asking.kind === "import" && /^https?:/.test(specifier))
      throw coded("ERR_UNSUPPORTED_ESM_URL_SCHEME", `Cannot import ${specifier}: the sandbox has no network.`);
    const [name, query] = asking.kind === "import" ? split(specifier) : [specifier, ""];
    const path = this.#findFile(name, asking);
    // A package's `imports` may lead to a module of Node's.
    return path?.startsWith("/") ? this.#disk.real(path) + query : path;
  }

  #findFile(name: string, asking: Asking): string | undefined {
    const folder = folderOf(asking.parent);
    if (name.startsWith("file:")) return this.#at(pathOf(name), asking);
    if (isRelative(name) || name.startsWith("/")) {
      const path = join(folder, asking.exact ? decodeURIComponent(name.replace(/#.*/, "")) : name);
      if (/(^|\/)\.{0,2}$/.test(name) && !asking.exact) return this.#inFolder(path, asking);
      const served = this.#rules.preset === "vite" && name.startsWith("/") && join(this.#rules.root ?? "/", `.${name}`);
      return first(served ? [served, path] : [path], (candidate) => this.#at(candidate, asking));
    }
    const mapped = this.#search.tsconfigPaths ? this.tsconfigs.candidates(name, asking.parent) : [];
    return first(mapped, (path) => this.#at(path, asking)) ?? this.#named(name, folder, asking);
  }

  #named(specifier: string, folder: string, asking: Asking): string | undefined {
    const { ignoresMaps } = this.#rules;
    const scope = ignoresMaps ? undefined : this.#disk.scopeOf(folder);
    if (specifier.startsWith("#") && (scope?.imports || asking.kind === "import"))
      return this.#mapped(scope ?? { folder }, "imports", specifier, asking);
    const [, name, subpath = ""] = /^((?:@[^/]*\/)?[^/]*)(?:\/(.*))?$/s.exec(specifier) ?? [];
    if (!name) return undefined;
    if (scope?.name === name && scope.exports) return this.#mapped(scope, "exports", subpath, asking);
    return first(this.packageFolders(folder), (packages) => {
      if (this.#disk.kindOf(packages) !== "folder") return undefined;
      const root = join(packages, name);
      const manifest = this.#disk.manifest(root);
      if (manifest?.exports && !ignoresMaps) return this.#mapped(manifest, "exports", subpath, asking);
      if (subpath) return this.#at(join(root, subpath), asking);
      return asking.exact || specifier.endsWith("/") ? this.#inFolder(root, asking) : this.#at(root, asking);
    });
  }

  #mapped(manifest: Manifest, field: "exports" | "imports", request: string, asking: Asking): string {
    let targets: string[];
    try {
      const map = (matching(manifest[field], asking.conditions) ?? {}) as never;
      targets = (field === "exports" ? resolveExports : resolveImports)(map, request, asking.conditions);
    } catch (error) {
      const message = (error as Error).message.replace(/^\[\w+]: /, "");
      const where = `in ${join(manifest.folder, "package.json")} imported from ${asking.parent}`;
      throw coded(codeOf(error) ?? "ERR_INVALID_PACKAGE_CONFIG", `${message} ${where}`);
    }
    const [target] = targets;
    if (target.split("/").includes(".."))
      throw coded(
        "ERR_INVALID_MODULE_SPECIFIER",
        `Invalid module "${request}" imported from ${asking.parent}`,
        TypeError,
      );
    const path = target.startsWith("./") ? join(manifest.folder, target) : target;
    const lenient = this.#rules.preset !== "node" && !isInstalled(path);
    const found = path.startsWith("/")
      ? this.#at(path, { ...asking, exact: !lenient })
      : !target.startsWith("#") && this.#find(target, { ...asking, parent: join(manifest.folder, "package.json") });
    if (found) return found;
    throw notFound(path, asking.parent, asking.kind);
  }

  #at(path: string, asking: Asking): string | undefined {
    if (!asking.exact) return this.#asFile(path, asking) ?? this.#inFolder(path, asking);
    const kind = this.#disk.kindOf(path);
    if (kind !== "folder") return kind && path;
    const message = `Directory import '${path}' is not supported resolving ES modules imported from ${asking.parent}`;
    throw coded("ERR_UNSUPPORTED_DIR_IMPORT", message);
  }

  #asFile(path: string, { extensions, parent }: Asking): string | undefined {
    const { preset } = this.#rules;
    const extension = extensionOf(path);
    const sources = preset === "node" || preset === "jest" ? [] : (sourcesOf[extension] ?? []);
    const compiled = sources.map((source) => path.slice(0, -extension.length) + source);
    const extended = extensions.map((added) => path + added);
    // A package may ship its TypeScript beside what that was compiled to.
    if (isInstalled(path)) extended.sort((a, b) => Number(/\.tsx?$/.test(a)) - Number(/\.tsx?$/.test(b)));
    const sourceFirst = preset === "tsx" && /\.[cm]?tsx?$/.test(parent) && !isInstalled(path);
    const candidates = sourceFirst ? [...compiled, path, ...extended] : [path, ...compiled, ...extended];
    return candidates.find((candidate) => this.#disk.kindOf(candidate) === "file");
  }

  #inFolder(folder: string, asking: Asking): string | undefined {
    if (this.#disk.kindOf(folder) !== "folder") return undefined;
    const manifest = this.#disk.manifest(folder);
    const mains = asking.mainFields.map((field) => manifest?.[field]).filter((main) => typeof main === "string");
    const paths = mains.filter(Boolean).flatMap((main) => [join(folder, main), join(folder, `${main}/index`)]);
    return first([...paths, join(folder, "index")], (path) => this.#asFile(path, asking));
  }

  #findTsconfig(name: string, parent: string): string | undefined {
    const conditions = ["types", "node", "require", "default"];
    const asking: Asking = {
      parent,
      kind: "require",
      exact: false,
      extensions: [".json"],
      conditions,
      mainFields: ["tsconfig"],
    };
    const path = name.startsWith("/")
      ? this.#asFile(name, asking)
      : first([name, `${name}/tsconfig.json`], (specifier) => this.#named(specifier, folderOf(parent), asking));
    return path && this.#disk.real(path);
  }
}

function first(candidates: string[], find: (candidate: string) => string | undefined): string | undefined {
  for (const candidate of candidates) {
    const found = find(candidate);
    if (found) return found;
  }
  return undefined;
}

/** Drops the branches in which no condition holds. Node goes on to the next, and resolve-pkg-maps would give up. */
function matching(target: unknown, conditions: string[]): unknown {
  if (typeof target !== "object" || target === null || Array.isArray(target)) return target;
  const entries = Object.entries(target).flatMap(([key, value]) => {
    if (/^[.#]/.test(key)) return [[key, matching(value, conditions) ?? null]];
    const kept = conditions.includes(key) ? matching(value, conditions) : undefined;
    return kept === undefined ? [] : [[key, kept]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
