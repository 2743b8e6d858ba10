// The module loader that a driver is given.
import type { Module } from "./commonjs";
import type { Host } from "./host";
import { join } from "./paths";
import { Registry } from "./registry";
import type { Kind } from "./resolver";
import type { Loader, Rules } from "./rules";

export function createLoader(host: Host, rules: Rules): Loader {
  const { preset, modules, conditions, root = "/" } = rules;
  const outside = preset === "vite" ? new Registry(host, { preset: "node", root, modules, conditions }) : undefined;
  const registry = new Registry(host, rules, outside);
  const { graph } = registry;
  const inRoot = join(root, "index.js");
  const kind: Kind = preset === "jest" ? "require" : "import";
  const { builtin } = registry.commonjs;

  return {
    import: (specifier, parent = inRoot, options) =>
      registry.import({ specifier, parent, kind, sync: false, marked: false, ...options }),
    require: (specifier, parent = inRoot, options = {}) => registry.require(specifier, parent, options),
    resolve: (specifier, parent = inRoot, asked = kind) => graph.resolver.resolve(specifier, parent, asked),
    locate: (specifier, parent = inRoot) => graph.locate({ specifier, parent, kind }, false).catch(() => undefined),

    readAhead(specifiers, parent = inRoot) {
      // Node's two ways may find different files.
      const kinds = new Set<Kind>(preset === "vite" ? [kind] : [kind, "require"]);
      return graph.readAhead(
        [...kinds].flatMap((kind) => specifiers.map((specifier) => ({ specifier, parent, kind }))),
      );
    },

    async main(path, code) {
      if (code !== undefined) graph.sources.give(path, code);
      const id =
        code === undefined ? await graph.locate({ specifier: path, parent: inRoot, kind: "require" }, false) : path;
      registry.mainId = id;
      await graph.readFrom(id);
      const evaluated = registry.dependOn(id, { kind, marked: false }).evaluate();
      if (id in builtin._cache) host.loop.runTicks();
      await evaluated;
    },

    async stripTypes(code) {
      const compilerOptions = { verbatimModuleSyntax: true };
      return (await host.compile([{ code, language: "ts", kind: "module", compilerOptions, typesOnly: true }]))[0];
    },

    reset(keep) {
      for (const key of registry.imported.keys()) if (!keep?.(key.split("\0")[0])) registry.imported.delete(key);
      if (!outside) for (const id of Object.keys(builtin._cache)) if (!keep?.(id)) delete builtin._cache[id];
    },

    isolate<T>(body: () => T): T {
      const [imported, cache] = [registry.imported, builtin._cache];
      const restore = (): void => {
        [registry.imported, builtin._cache] = [imported, cache];
      };
      [registry.imported, builtin._cache] = [new Map(), Object.create(null) as Record<string, Module>];
      let result: T | undefined;
      try {
        result = body();
        return result instanceof Promise ? (result.finally(restore) as T) : result;
      } finally {
        if (!(result instanceof Promise)) restore();
      }
    },

    async importsSettled() {
      const open = (): Promise<unknown>[] => [...registry.importing, ...(outside?.importing ?? [])];
      while (open().length > 0) await Promise.allSettled(open());
    },
  };
}
