// A file with imports and exports, from its making to the end of its run.
import type { Import, Shape } from "../../compile/unit";
import { originOf } from "../origins";
import { defineReplaceable, type Namespace } from "./namespaces";
import type { Code } from "./sources";

type Pending = Promise<unknown> | undefined;

/** What an import leads to. */
export interface Dependency {
  /** One that stands in for a module has it only once it is evaluated. */
  namespace: Namespace;
  /** Set if importing a name that the namespace lacks is an error. */
  checked?: "module" | "commonjs";
  mocked?: boolean;
  /** Does nothing the second time. It gives a promise only if something has to be waited for. */
  evaluate(importer?: EsModule): Pending;
}

/** What compiled code is given as `variables.link`, but for `meta`. */
export interface Link {
  export(getters: [string, () => unknown][]): void;
  load(index: number): void;
  nameDefault(value: object): void;
}

export type Steps = Iterator<unknown> | AsyncIterator<unknown>;

export interface Surroundings {
  start(link: Link, imports: Namespace[]): Steps;
  depend(entry: Import): Dependency;
  /** Runs once the module's own code has. */
  finish?(): void;
}

export class EsModule implements Dependency {
  readonly namespace: Namespace;
  readonly checked?: "module";
  #code: Code;
  #shape: Shape;
  #around: Surroundings;
  #steps: Steps;
  #imports: Namespace[] = [];
  #getters: Map<string, () => unknown> = new Map();
  #dependencies: Dependency[] | undefined;
  #linked: boolean = false;
  #state: "new" | "running" | "done" | { error: unknown } = "new";
  #pending: Pending;
  #awaited: Set<Dependency> = new Set();

  constructor(code: Code, namespace: Namespace, around: Surroundings) {
    this.namespace = namespace;
    this.#code = code;
    const shape = code.script.module as Shape;
    const eager = code.eager?.map(({ specifier }) => ({ specifier, names: [], forwarded: [], line: 1, column: 1 }));
    this.#shape = eager ? { ...shape, imports: [...shape.imports, ...eager] } : shape;
    this.#around = around;
    if (code.style === "linked") this.checked = "module";
    const link: Link = {
      export: (getters) => this.#export(getters),
      load: (index) => void this.#load(index),
      nameDefault: (value) => Object.defineProperty(value, "name", { value: "default" }),
    };
    this.#steps = around.start(link, this.#imports);
    this.#steps.next();
  }

  get running(): boolean {
    return this.#state === "running";
  }

  /** Whether anything in the graph has yet to pass a top-level await. */
  get async(): boolean {
    return this.#graph((module) => module.#state !== "done").some((module) => module.#shape.async);
  }

  evaluate(importer?: EsModule): Pending {
    if (typeof this.#state === "object") throw this.#state.error;
    if (this.#state === "running") return importer && this.#mayAwait(importer) ? undefined : this.#pending;
    if (this.#state === "done") return undefined;
    if (this.checked) this.#link();
    this.#state = "running";
    this.#pending = this.#resume(this.#run());
    return this.#pending;
  }

  /** Evaluates what this module imports, noting the wait so that a cycle does not wait for itself. */
  await(dependency: Dependency): Pending {
    this.#awaited.add(dependency);
    const pending = dependency.evaluate(this);
    if (!pending) this.#awaited.delete(dependency);
    return pending?.finally(() => this.#awaited.delete(dependency));
  }

  /** A mock's factory may import anything, so a wait for one counts. */
  #mayAwait(importer: EsModule): boolean {
    const reached = new Set<Dependency>([this]);
    for (const dependency of reached) {
      if (dependency === importer || dependency.mocked) return true;
      if (dependency instanceof EsModule) for (const next of dependency.#awaited) reached.add(next);
    }
    return false;
  }

  #resume(run: Generator<Pending, void>): Pending {
    const fail = (error: unknown): never => {
      this.#state = { error };
      throw error;
    };
    try {
      for (let step = run.next(); !step.done; step = run.next())
        if (step.value) return step.value.then(() => this.#resume(run), fail);
    } catch (error) {
      fail(error);
    }
    this.#state = "done";
    return undefined;
  }

  *#run(): Generator<Pending, void> {
    const step = (): Pending => [this.#steps.next()].find((result) => result instanceof Promise);
    if (this.#dependencies) {
      const waits = this.#dependencies.flatMap((dependency) => this.await(dependency) ?? []);
      if (waits.length > 0) yield Promise.all(waits);
      yield step();
    } else {
      const { imports } = this.#shape;
      for (const [index, { early }] of imports.entries()) if (early) yield this.#load(index);
      yield step();
      if (!this.#shape.importsInPlace) for (const index of imports.keys()) yield this.#load(index);
    }
    yield step();
    this.#around.finish?.();
  }

  #export(getters: [string, () => unknown][]): void {
    this.#getters = new Map(getters);
    if (this.checked) return;
    if (this.#code.style === "lowered" && (getters.length > 0 || this.#shape.imports.some(({ star }) => star)))
      Object.defineProperty(this.namespace, "__esModule", { value: true });
    for (const [name, get] of getters) defineReplaceable(this.namespace, name, get);
  }

  #load(index: number): Pending {
    if (this.#imports[index]) return undefined;
    const entry = this.#shape.imports[index];
    const dependency = this.#around.depend(entry);
    const bind = (): void => {
      const { namespace } = dependency;
      this.#imports[index] = namespace;
      for (const name of entry.star ? Object.keys(namespace) : [])
        if (name !== "default" && !Object.hasOwn(this.namespace, name))
          defineReplaceable(this.namespace, name, () => namespace[name]);
    };
    // In a cycle, a function of this module may be called before the import has ended.
    if (dependency instanceof EsModule && !entry.star) bind();
    const pending = this.await(dependency);
    return pending ? pending.then(bind) : void bind();
  }

  /** This module and those that it leads to, as far as `wanted` holds. */
  #graph(wanted: (module: EsModule) => boolean): EsModule[] {
    const modules = new Set<EsModule>(wanted(this) ? [this] : []);
    for (const module of modules) {
      if (!module.checked) continue;
      module.#dependencies ??= module.#shape.imports.map((entry) => module.#around.depend(entry));
      for (const next of module.#dependencies) if (next instanceof EsModule && wanted(next)) modules.add(next);
    }
    return [...modules];
  }

  /** Finds the whole graph and checks its names before any of it runs. */
  #link(): void {
    const modules = this.#graph((module) => module.checked !== undefined && !module.#linked);
    for (const module of modules) {
      module.#dependencies?.forEach(({ namespace }, index) => {
        module.#imports[index] = namespace;
      });
      if (Object.isSealed(module.namespace)) continue;
      const repeated = new Set<string>();
      const exports = [...module.#exports(new Set(), repeated)]
        .filter(([name]) => !repeated.has(name) || !module.#isAmbiguous(name))
        .sort(([a], [b]) => (a < b ? -1 : 1));
      for (const [name, get] of exports) Object.defineProperty(module.namespace, name, { enumerable: true, get });
      Object.seal(module.namespace);
    }
    for (const module of modules) module.#check();
    for (const module of modules) module.#linked = true;
  }

  /** Adds to `repeated` the names that are given more than once. */
  #exports(seen: Set<EsModule>, repeated: Set<string>): Map<string, () => unknown> {
    const exports = new Map(this.#getters);
    seen.add(this);
    for (const [index, from] of this.#dependencies?.entries() ?? []) {
      if (!this.#shape.imports[index].star || seen.has(from as EsModule)) continue;
      const theirs =
        from instanceof EsModule && from.checked
          ? from.#exports(seen, repeated)
          : Object.keys(from.namespace).map((name) => [name, () => from.namespace[name]] as const);
      for (const [name, get] of theirs) {
        if (exports.has(name)) repeated.add(name);
        else if (name !== "default") exports.set(name, get);
      }
    }
    return exports;
  }

  /** Whether `export *` leads to several variables by this name, which then is no export. */
  #isAmbiguous(name: string): boolean {
    const [first, ...others] = this.#variablesOf(name, new Map());
    return others.some(([owner, variable]) => owner !== first[0] || variable !== first[1]);
  }

  #variablesOf(name: string, asked: Map<EsModule, Set<string>>): [owner: Dependency, variable: string][] {
    const names = asked.get(this) ?? new Set();
    if (names.has(name)) return [];
    asked.set(this, names.add(name));
    const inside = (from: Dependency, name: string): [Dependency, string][] => {
      if (from instanceof EsModule && from.checked) return from.#variablesOf(name, asked);
      return name in from.namespace ? [[from, name]] : [];
    };
    const dependencies = this.#dependencies ?? [];
    if (!this.#getters.has(name))
      return dependencies.flatMap((from, index) => (this.#shape.imports[index].star ? inside(from, name) : []));
    const [, variable = name, from] = this.#shape.sources.find(([exported]) => exported === name) ?? [];
    return from === undefined ? [[this, variable]] : inside(dependencies[from], variable);
  }

  #check(): void {
    for (const [index, { namespace, checked }] of this.#dependencies?.entries() ?? []) {
      const { specifier, names, forwarded } = this.#shape.imports[index];
      const wanted = this.#code.forwardsTypes ? names : [...names, ...forwarded];
      const missing = checked && wanted.find((name) => !(name in namespace));
      if (!missing) continue;
      const from = this.#dependencies?.[index];
      const fault =
        from instanceof EsModule && from.#isAmbiguous(missing)
          ? "contains conflicting star exports for name"
          : "does not provide an export named";
      const error = new SyntaxError(
        checked === "module"
          ? `The requested module '${specifier}' ${fault} '${missing}'`
          : `Named export '${missing}' not found. The requested module '${specifier}' is a CommonJS module, which may not support all module.exports as named exports.`,
      );
      const { line, column } = originOf({ maps: this.#code.script.maps }, this.#shape.imports[index]);
      error.stack = `SyntaxError: ${error.message}\n    at ${this.#code.id}:${line}:${column}`;
      throw error;
    }
  }
}
