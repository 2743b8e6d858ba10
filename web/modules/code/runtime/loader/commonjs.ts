// Node's `module` module. `require` goes through the same members as there, since packages replace them.
import { coded } from "./errors";
import { extensionOf, folderOf, isRelative, join, pathOf } from "./paths";

export interface Module {
  id: string;
  path: string;
  filename: string;
  exports: unknown;
  loaded: boolean;
  parent?: Module | null;
  children: Module[];
  paths: string[];
  require(specifier: string): unknown;
  load(filename: string): void;
  _compile(code: string, filename: string): unknown;
}

type Extension = (module: Module, filename: string) => void;

/** What the loader does for CommonJS. */
export interface Loading {
  builtinNames: string[];
  /** Undefined for a file. */
  builtin(id: string): unknown;
  resolve(specifier: string, parent: string, registered: string[]): string;
  packageFolders(folder: string): string[];
  /** A provided module or a mock. */
  standIn(specifier: string, parent: string): (() => unknown) | undefined;
  run: Extension;
  compile(module: Module, code: string, filename: string): unknown;
}

export class CommonJs {
  readonly builtin: ReturnType<typeof moduleClass>;
  main: Module | undefined;
  #loading: Loading;

  constructor(loading: Loading) {
    this.#loading = loading;
    this.builtin = moduleClass(this, loading);
  }

  /** A module that has not run, and is in no cache. */
  create(filename: string, parent?: Module | null): Module {
    const module = new (this.builtin as unknown as new (id: string, parent?: Module | null) => Module)(
      filename,
      parent,
    );
    return Object.assign(module, { filename, paths: this.#loading.packageFolders(module.path) });
  }

  /** Gives the exports of what was resolved. */
  load(id: string, parent?: Module | null, isMain: boolean = false): unknown {
    const cache = this.builtin._cache;
    // Some packages put a double for one of Node's modules in the cache.
    const cached = cache[id] ?? cache[id.replace(/^node:/, "")];
    if (cached) return cached.exports;
    if (id.startsWith("node:")) return this.#loading.builtin(id);
    const module = this.create(id, parent);
    if (isMain) this.main = Object.assign(module, { id: "." });
    cache[id] = module;
    let threw = true;
    try {
      module.load(id);
      threw = false;
    } finally {
      if (threw) delete cache[id];
      if (threw && parent?.children) parent.children = parent.children.filter((child) => child !== module);
    }
    return module.exports;
  }

  requireFor(module: Module): NodeJS.Require {
    const { builtin } = this;
    const resolve = (specifier: string, options?: object): string =>
      builtin._resolveFilename(specifier, module, false, options);
    resolve.paths = (specifier: string): string[] | null =>
      builtin.isBuiltin(specifier) ? null : isRelative(specifier) ? [module.path] : module.paths;
    const require = (specifier: string): unknown => module.require(specifier);
    Object.defineProperty(require, "cache", {
      enumerable: true,
      configurable: true,
      get: () => builtin._cache,
      set() {},
    });
    return Object.assign(require, { resolve, main: this.main, extensions: builtin._extensions }) as never;
  }
}

function moduleClass(commonjs: CommonJs, loading: Loading) {
  function Module(this: Module, id: string = "", parent?: Module): void {
    Object.assign(this, {
      id,
      path: folderOf(id),
      exports: {},
      filename: null,
      loaded: false,
      children: [],
      paths: [],
    });
    Object.defineProperty(this, "parent", { value: parent, writable: true, configurable: true });
    parent?.children?.push(this);
  }
  const own: Record<string, Extension> = { ".js": loading.run, ".json": loading.run, ".node": loading.run };
  const pathOfParent = (parent?: Module | null): string => parent?.filename ?? "/index.js";
  const unsupported = (name: string) => (): never => {
    throw coded("ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `The sandbox does not have module.${name}.`);
  };

  const statics = {
    _cache: Object.create(null) as Record<string, Module>,
    _extensions: Object.assign(Object.create(null), own) as Record<string, Extension>,
    _pathCache: {},
    globalPaths: [],
    builtinModules: loading.builtinNames,
    wrapper: ["(function (exports, require, module, __filename, __dirname) { ", "\n});"],
    wrap: (code: string): string => self.wrapper[0] + code + self.wrapper[1],
    isBuiltin: (name: string): boolean => loading.builtin(name) !== undefined,
    _nodeModulePaths: (folder: string): string[] => loading.packageFolders(join("/", folder)),
    _load(specifier: string, parent?: Module | null, isMain?: boolean): unknown {
      const standIn = loading.standIn(specifier, pathOfParent(parent));
      if (standIn) return standIn();
      const filename = self._resolveFilename(specifier, parent, isMain);
      return commonjs.load(
        self.isBuiltin(filename) ? filename.replace(/^(node:)?/, "node:") : filename,
        parent,
        isMain,
      );
    },
    _resolveFilename(specifier: string, parent?: Module | null, _?: boolean, options?: { paths?: string[] }): string {
      const registered = Object.keys(self._extensions).filter((extension) => !(extension in own));
      // A parent that a package has made up may have only its `paths`.
      const folders = options?.paths ?? (parent?.filename ? undefined : parent?.paths?.slice(0, 1).map(folderOf));
      const parents = folders?.length ? folders.map((folder) => join(folder, "index.js")) : [pathOfParent(parent)];
      for (const [index, from] of parents.entries()) {
        try {
          const id = loading.resolve(specifier, from, registered);
          return id === `node:${specifier}` ? specifier : id;
        } catch (error) {
          if (index === parents.length - 1) throw error;
        }
      }
      return specifier;
    },
    createRequire(place: string | URL): NodeJS.Require {
      const path = pathOf(place);
      if (!path.startsWith("/"))
        throw coded(
          "ERR_INVALID_ARG_VALUE",
          `The argument 'filename' must be a file URL or an absolute path. Received '${path}'`,
          TypeError,
        );
      return commonjs.requireFor(commonjs.create(path.replace(/\/$/, "/noop.js")));
    },
    findSourceMap: (): undefined => undefined,
    enableCompileCache: (): object => ({ status: 3 }),
    syncBuiltinESMExports(): void {},
    register: unsupported("register"),
    registerHooks: unsupported("registerHooks"),
    stripTypeScriptTypes: unsupported("stripTypeScriptTypes"),
  };
  const self: typeof statics = Object.assign(Module, statics, { Module });

  Object.assign(Module.prototype, {
    require(this: Module, specifier: string): unknown {
      if (typeof specifier !== "string")
        throw coded(
          "ERR_INVALID_ARG_TYPE",
          `The "id" argument must be of type string. Received ${typeof specifier}`,
          TypeError,
        );
      if (!specifier)
        throw coded("ERR_INVALID_ARG_VALUE", "The argument 'id' must be a non-empty string. Received ''", TypeError);
      return self._load(specifier, this, false);
    },
    load(this: Module, filename: string): void {
      Object.assign(this, { filename, paths: loading.packageFolders(folderOf(filename)) });
      (self._extensions[extensionOf(filename)] ?? self._extensions[".js"])(this, filename);
      this.loaded = true;
    },
    _compile(this: Module, code: string, filename: string): unknown {
      return loading.compile(this, code, filename);
    },
  });
  return self;
}
