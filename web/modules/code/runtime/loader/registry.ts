// The modules that have been loaded, and what an import or a require of each gives.
import { CommonJs, type Module } from "./commonjs";
import { coded, codeOf } from "./errors";
import { type Dependency, EsModule } from "./es-module";
import { commonjsFacade, lexedNames, parsedJson, reached, ready, viewed } from "./facades";
import { Graph } from "./graph";
import type { Asked, Host } from "./host";
import { type Context, instantiate, runCommonjs } from "./instances";
import { inlinedView, isObject, loweredView, type Namespace, namespaceOver } from "./namespaces";
import { extensionOf, isInstalled, split } from "./paths";
import type { Options, Rules } from "./rules";
import { withOwnImports } from "./scan";
import type { Code } from "./sources";

export class Registry implements Context {
  readonly rules: Rules;
  readonly graph: Graph;
  readonly commonjs: CommonJs;
  /** What imports have led to, by id. CommonJS has its own cache as well. */
  imported: Map<string, Dependency> = new Map();
  readonly importing: Set<Promise<unknown>> = new Set();
  mainId: string | undefined;
  #host: Host;
  /** Under `vite`, it has what is required or is not inlined. */
  #outside: Registry | undefined;
  #builtins: Map<string, Dependency> = new Map();

  constructor(host: Host, rules: Rules, outside?: Registry) {
    this.#host = host;
    this.rules = rules;
    this.#outside = outside;
    this.graph = new Graph(host, rules, outside?.graph);
    this.commonjs =
      outside?.commonjs ??
      new CommonJs({
        builtinNames: host.builtinNames,
        builtin: (id) => this.#builtin(id),
        resolve: (specifier, parent, registered) =>
          this.graph.resolveNow({ specifier, parent, kind: "require" }, registered),
        packageFolders: (folder) => this.graph.resolver.packageFolders(folder),
        standIn: (specifier, parent) =>
          this.#provided(specifier, parent) ??
          this.#mock({ specifier, parent, kind: "require", sync: true, marked: false }),
        run: (module, filename) => this.#run(module, filename),
        compile: (module, code, filename) => this.#compile(module, code, filename),
      });
  }

  readonly isMain = (id: string): boolean => id === this.mainId;

  import(asked: Asked, importer?: EsModule): Promise<Namespace> {
    const importing = this.#import(asked, importer).finally(() => this.importing.delete(importing));
    this.importing.add(importing);
    return importing;
  }

  async #import(asked: Asked, importer?: EsModule): Promise<Namespace> {
    if (!this.#provided(asked.specifier, asked.parent)) {
      // What cannot be found may yet be mocked. If it is not, `depend` fails.
      const id = await this.graph.locate(asked, false).catch(() => undefined);
      await Promise.all([id && this.graph.readFrom(id), this.rules.companions && this.graph.readAhead([asked])]);
    }
    const dependency = this.depend(asked);
    await (importer ? importer.await(dependency) : dependency.evaluate());
    return dependency.namespace;
  }

  require(specifier: string, parent: string, { actual }: Options): unknown {
    if (this.#outside) return this.#outside.require(specifier, parent, { actual });
    const from = this.commonjs.create(parent);
    if (!actual || this.#provided(specifier, parent)) return from.require(specifier);
    return this.commonjs.load(this.graph.resolveNow({ specifier, parent, kind: "require" }), from);
  }

  depend(asked: Asked): Dependency {
    const provided = this.#provided(asked.specifier, asked.parent);
    if (provided) {
      const value = provided();
      return ready(namespaceOver(value, isObject(value) && "default" in value ? value.default : value));
    }
    const mock = asked.actual ? undefined : this.#mock(asked);
    if (!mock) return this.dependOn(this.graph.resolveNow(asked), asked);
    const dependency = reached(mock, asked.kind === "require" ? loweredView : (given) => given as Namespace);
    dependency.mocked = true;
    // A linked module needs the namespace before anything runs.
    return asked.sync && asked.kind === "import" && !dependency.evaluate() ? ready(dependency.namespace) : dependency;
  }

  dependOn(id: string, asked: Pick<Asked, "kind" | "type" | "marked">): Dependency {
    if (id.startsWith("node:") && asked.kind === "import") return this.#builtinDependency(id);
    if (this.#outside && this.graph.isOutside(id)) {
      const seen = this.imported.get(id) ?? this.#fromOutside(id, this.#outside);
      this.imported.set(id, seen);
      return seen;
    }
    const key = asked.marked && this.rules.preset === "script" ? `${id}\0marked` : id;
    const known = this.imported.get(id);
    if (known instanceof EsModule) return known;
    if (asked.kind === "require" && !this.#isAsync(id)) return reached(() => this.commonjs.load(id), loweredView);
    this.#checkAttribute(id, asked.type);
    const dependency = this.imported.get(key) ?? this.#create(id, asked.marked);
    this.imported.set(dependency instanceof EsModule ? id : key, dependency);
    return dependency;
  }

  #isAsync(id: string): boolean {
    const prepared = this.graph.sources.kept(id);
    return prepared?.form === "code" && Boolean(prepared.script.module?.async);
  }

  #provided(specifier: string, parent: string): (() => unknown) | undefined {
    const { modules = {} } = this.rules;
    return Object.hasOwn(modules, specifier) ? () => modules[specifier](parent) : undefined;
  }

  #mock(asked: Asked): (() => unknown) | undefined {
    if (!this.rules.mock) return undefined;
    let id: string | undefined;
    try {
      id = this.graph.resolveNow(asked);
    } catch (error) {
      if (this.#host.isMiss(error) || !codeOf(error)) throw error;
    }
    return this.rules.mock({ specifier: asked.specifier, parent: asked.parent, id, sync: asked.sync });
  }

  #builtin(name: string): unknown {
    return name === "module" || name === "node:module" ? this.commonjs.builtin : this.#host.builtin(name);
  }

  #builtinDependency(id: string): Dependency {
    const module = this.#builtin(id);
    const dependency = this.#builtins.get(id) ?? ready(namespaceOver(module, module));
    this.#builtins.set(id, dependency);
    return dependency;
  }

  #fromOutside(id: string, outside: Registry): Dependency {
    const inner = outside.dependOn(id, { kind: "import", marked: false });
    return id.endsWith(".mjs") ? inner : viewed(inner, inlinedView);
  }

  #checkAttribute(id: string, type: string | undefined): void {
    if (this.rules.preset !== "node" || !id.startsWith("/")) return;
    const extension = extensionOf(split(id)[0]);
    if (extension === ".json" && type !== "json")
      throw coded(
        "ERR_IMPORT_ATTRIBUTE_MISSING",
        `Module "${id}" needs an import attribute of "type: json"`,
        TypeError,
      );
    if (extension !== ".json" && type)
      throw coded("ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE", `Module "${id}" is not of type "${type}"`, TypeError);
    if (!/^(\.json|\.[cm]?[jt]s|)$/.test(extension))
      throw coded("ERR_UNKNOWN_FILE_EXTENSION", `Unknown file extension "${extension}" for ${id}`, TypeError);
  }

  #create(id: string, marked: boolean): Dependency {
    const { preset } = this.rules;
    const prepared = this.graph.preparedNow(id, "import");
    const require = (): unknown => this.commonjs.load(split(id)[0], undefined, id === this.mainId);
    if (prepared.form === "data") return ready(prepared.exports as Namespace);
    if (prepared.form === "json") {
      const value = preset === "vite" ? parsedJson(prepared.text, id) : require();
      if (preset === "node") return ready(namespaceOver(undefined, value), "module");
      return ready({ ...(Array.isArray(value) ? {} : Object(value)), default: value });
    }
    if (prepared.script.module && prepared.style !== "lowered")
      return this.#instantiate(prepared, this.commonjs.create(this.graph.parentOf(id)));
    const compiled = Boolean(prepared.script.module);
    const lexed = preset === "node" || (preset === "tsx" && isInstalled(id));
    return commonjsFacade(lexedNames(prepared, this.graph), require, { lexed, marked: marked || compiled });
  }

  #instantiate(code: Code, module: Module): EsModule {
    if (code.id === this.mainId) this.commonjs.main ??= module;
    return instantiate(code, module, this);
  }

  /** What Node does for the extensions that it knows. */
  #run(module: Module, filename: string): void {
    if (filename.endsWith(".node"))
      throw coded("ERR_DLOPEN_DISABLED", `The sandbox cannot load the native addon ${filename}.`);
    const prepared = this.graph.preparedNow(filename, "require");
    if (prepared.form === "json") module.exports = parsedJson(prepared.text, filename);
    else if (prepared.form === "data") module.exports = (prepared.exports as Namespace).default;
    else if (!prepared.script.module) module._compile(prepared.script.code, filename);
    else if (prepared.style === "lowered") this.#instantiate(prepared, module).evaluate();
    else module.exports = this.#requireModule(filename);
  }

  /** A hook of the program's may have changed the code. */
  #compile(module: Module, code: string, filename: string): unknown {
    const prepared = this.graph.sources.kept(filename);
    const same = prepared?.form === "code" && prepared.script.code === code;
    const script = same ? prepared.script : { code: withOwnImports(code.replace(/^#!/, "//")), maps: [] };
    return runCommonjs({ form: "code", id: filename, script, style: "lowered", declared: false }, module, this);
  }

  #requireModule(id: string): unknown {
    const module = (this.imported.get(id) ?? this.#create(id, false)) as EsModule;
    this.imported.set(id, module);
    if (module.async)
      throw coded(
        "ERR_REQUIRE_ASYNC_MODULE",
        `require() cannot be used on ${id}, whose graph has top-level await. Use import() instead.`,
      );
    if (module.running) throw coded("ERR_REQUIRE_CYCLE_MODULE", `Cannot require() ES Module ${id} in a cycle.`);
    module.evaluate();
    const { namespace } = module;
    if ("module.exports" in namespace) return namespace["module.exports"];
    if (!("default" in namespace) || "__esModule" in namespace) return namespace;
    const marked = { __esModule: { value: true, enumerable: true }, ...Object.getOwnPropertyDescriptors(namespace) };
    return Object.seal(Object.create(null, marked));
  }
}
