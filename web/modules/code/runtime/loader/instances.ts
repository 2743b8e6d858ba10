// Gives a module's code its variables, and calls it.
import { type Import, variables } from "../../compile/unit";
import { evaluate } from "../origins";
import type { CommonJs, Module } from "./commonjs";
import { type Dependency, EsModule, type Link, type Steps } from "./es-module";
import { globFunction } from "./glob";
import { type Graph, kindOfImports } from "./graph";
import type { Asked } from "./host";
import { defineReplaceable, emptyNamespace, isObject, type Namespace } from "./namespaces";
import { folderOf, isInstalled, isRelative, join, urlOf } from "./paths";
import type { Rules } from "./rules";
import { commonjsVariables } from "./scan";
import type { Code } from "./sources";

/** The loader, as running code reaches it. */
export interface Context {
  rules: Rules;
  graph: Graph;
  commonjs: CommonJs;
  isMain(id: string): boolean;
  depend(asked: Asked): Dependency;
  import(asked: Asked, importer?: EsModule): Promise<Namespace>;
}

type Maker = (...values: unknown[]) => (...values: unknown[]) => unknown;

/** So that a module that is loaded again is not parsed again. */
const makers: WeakMap<object, Record<string, Maker>> = new WeakMap();

/** The outer function holds `scope`, so that the code may declare those names again. */
function functionOf(code: Code, path: string, head: string, scope: Record<string, unknown>): ReturnType<Maker> {
  const before = `(function(${Object.keys(scope)}){return ${head}{`;
  const made = makers.get(code.script) ?? {};
  makers.set(code.script, made);
  made[before] ??= evaluate(path, code.script, before, "}})") as Maker;
  return made[before](...Object.values(scope));
}

function commonjsValues(module: Module, path: string, { commonjs }: Context): unknown[] {
  return [module.exports, commonjs.requireFor(module), module, path, folderOf(path)];
}

function asking(code: Code, { rules, graph }: Context): (entry: Pick<Import, "specifier" | "type">) => Asked {
  const [parent, kind] = [graph.parentOf(code.id), kindOfImports(code, rules)];
  const marked = rules.preset === "script" && !code.declared && !isInstalled(parent);
  return ({ specifier, type }) => ({ specifier, type, parent, kind, marked, sync: code.style !== "inlined" });
}

function dynamicImport(code: Code, context: Context, importer?: () => EsModule | undefined) {
  const ask = asking(code, context);
  const kind = context.rules.preset === "jest" ? "require" : "import";
  return async (specifier: unknown, options?: { with?: { type?: string } }): Promise<Namespace> =>
    context.import(
      { ...ask({ specifier: `${specifier}`, type: options?.with?.type }), kind, sync: false },
      importer?.(),
    );
}

export function runCommonjs(code: Code, module: Module, context: Context): unknown {
  const scope = { ...context.rules.scope?.(code.id), [variables.dynamicImport]: dynamicImport(code, context) };
  const run = functionOf(code, code.id, `function(${commonjsVariables})`, scope);
  return run.apply(module.exports, commonjsValues(module, code.id, context));
}

export function instantiate(code: Code, module: Module, context: Context): EsModule {
  const { rules, graph } = context;
  const path = graph.parentOf(code.id);
  const ask = asking(code, context);
  const namespace = code.style === "lowered" ? (module.exports as Namespace) : emptyNamespace();
  const load = dynamicImport(code, context, () => (code.style === "inlined" ? instance : undefined));
  const hasRequire = code.style !== "linked" || (rules.preset === "script" && !isInstalled(path));
  const eager = code.eager ?? [];

  const start = (link: Link, imports: Namespace[]): Steps => {
    let meta: object | undefined;
    const loaded = (specifier: string): Namespace =>
      imports[imports.length - eager.length + eager.findIndex((file) => file.specifier === specifier)];
    const glob = rules.preset === "vite" ? { glob: globFunction(code.globbed ?? [], loaded, load) } : {};
    const values = hasRequire ? commonjsValues(module, path, context) : [];
    const scope = {
      ...Object.fromEntries(values.map((value, index) => [commonjsVariables[index], value])),
      ...rules.scope?.(path),
      [variables.link]: Object.defineProperty(link, "meta", {
        get: () => (meta ??= Object.assign(metaOf(code, context), glob)),
      }),
      [variables.imports]: imports,
      [variables.dynamicImport]: load,
    };
    const head = `${code.script.module?.async ? "async " : ""}function*()`;
    return functionOf(code, code.id.startsWith("/") ? path : code.id.slice(0, 100), head, scope)() as Steps;
  };
  const original = module.exports;
  const finish = code.style === "inlined" ? () => adoptExports(namespace, module.exports, original) : undefined;
  const instance: EsModule = new EsModule(code, namespace, {
    start,
    depend: (entry) => context.depend(ask(entry)),
    finish,
  });
  return instance;
}

/** Vitest lets an inlined file be CommonJS. */
function adoptExports(namespace: Namespace, exports: unknown, original: unknown): void {
  const names = isObject(exports) ? Object.keys(exports) : [];
  if (exports === original && names.length === 0) return;
  if (!("default" in namespace)) defineReplaceable(namespace, "default", () => exports);
  for (const name of exports === original ? names : names.filter((name) => name !== "default"))
    defineReplaceable(namespace, name, () => (exports as Namespace)[name]);
}

function metaOf({ id }: Code, { graph, rules, isMain }: Context): object {
  const parent = graph.parentOf(id);
  const resolve = (specifier: string): string => {
    // Node does not look for a file that is named by its path.
    if (rules.preset === "node" && isRelative(specifier))
      return urlOf(join(folderOf(parent), specifier) + (specifier.endsWith("/") ? "/" : ""));
    const found = graph.resolveNow({ specifier, parent, kind: "import" });
    return found.startsWith("/") ? urlOf(found) : found;
  };
  const url = id.startsWith("/") ? urlOf(rules.preset === "vite" ? parent : id) : id;
  const meta = Object.assign(Object.create(null), {
    dirname: folderOf(parent),
    filename: parent,
    main: isMain(id),
    resolve,
    url,
  });
  return Object.defineProperties(meta, Object.getOwnPropertyDescriptors(rules.meta?.(parent) ?? {}));
}
