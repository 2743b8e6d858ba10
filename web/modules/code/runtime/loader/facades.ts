// What an import leads to when that is not a file with exports: CommonJS, JSON, one of Node's modules or a mock.
import { initSync, parse } from "cjs-module-lexer";
import type { Dependency } from "./es-module";
import type { Graph } from "./graph";
import { defaultOf, defineReplaceable, emptyNamespace, isObject, type Namespace } from "./namespaces";
import type { Code } from "./sources";

export function ready(namespace: Namespace, checked?: Dependency["checked"]): Dependency {
  return { namespace, checked, evaluate: () => undefined };
}

/** Has the namespace that `give` makes when the import is reached. */
export function reached(give: () => unknown, view: (given: unknown) => Namespace): Dependency {
  // A linked module holds this one, since it was linked before an async mock had settled.
  const early = emptyNamespace();
  const dependency: Dependency = {
    namespace: early,
    evaluate() {
      const take = (given: unknown): undefined => void Object.assign(dependency, { namespace: view(given) });
      const given = give();
      if (!dependency.mocked || !(given instanceof Promise)) return take(given);
      return given.then(take).then(() => {
        const { namespace } = dependency;
        for (const name of Object.keys(namespace)) defineReplaceable(early, name, () => namespace[name]);
      });
    },
  };
  return dependency;
}

/** Shows another dependency through `view`. */
export function viewed(inner: Dependency, view: (namespace: Namespace) => Namespace): Dependency {
  const dependency: Dependency = {
    namespace: inner.namespace,
    evaluate(importer) {
      const take = (): undefined => void Object.assign(dependency, { namespace: view(inner.namespace) });
      return inner.evaluate(importer)?.then(take) ?? take();
    },
  };
  return dependency;
}

export interface Interop {
  /** Only the names that Node finds in the text are exports. Otherwise, all that the module turns out to have. */
  lexed: boolean;
  /** A module that Babel has marked gives its own `default`. */
  marked: boolean;
}

/** CommonJS, whose exports are copied once it has run. */
export function commonjsFacade(names: string[], require: () => unknown, { lexed, marked }: Interop): Dependency {
  const namespace = emptyNamespace();
  for (const name of [...names, "default"].sort()) namespace[name] = undefined;
  let evaluated = false;
  const evaluate = (): undefined => {
    if (evaluated) return;
    const exports = require();
    evaluated = true;
    if (isObject(exports))
      for (const name of lexed ? names : [...names, ...Object.keys(exports)]) {
        const own = Object.getOwnPropertyDescriptor(exports, name);
        if (own)
          Object.defineProperty(
            namespace,
            name,
            own.get
              ? { get: () => exports[name], enumerable: true }
              : { value: own.value, enumerable: true, configurable: true },
          );
      }
    Object.defineProperty(namespace, "default", { value: marked ? defaultOf(exports) : exports });
    Object.freeze(namespace);
  };
  return { namespace, checked: lexed ? "commonjs" : undefined, evaluate };
}

/** The exports that Node finds in CommonJS without running it. */
export function lexedNames({ id, script }: Code, graph: Graph, seen: Set<string> = new Set()): string[] {
  if (script.module || seen.has(id)) return [];
  seen.add(id);
  initSync();
  const { exports, reexports } = lexed(script.code);
  const theirs = reexports.flatMap((specifier) => {
    // One that cannot be found fails when it is required.
    const found = graph.resolver.known(specifier, graph.parentOf(id), "require");
    const prepared = found?.startsWith("/") ? graph.sources.now(found) : undefined;
    return prepared?.form === "code" ? lexedNames(prepared, graph, seen) : [];
  });
  return [...new Set([...exports, ...theirs])];
}

function lexed(code: string): ReturnType<typeof parse> {
  try {
    return parse(code);
  } catch {
    return { exports: [], reexports: [] };
  }
}

export function parsedJson(text: string, id: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SyntaxError(`${id}: ${(error as Error).message}`);
  }
}
