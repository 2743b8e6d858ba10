// Gets modules ready to run: ahead of time with all that they name, or at once when one is required.
import { Disk } from "./disk";
import { coded } from "./errors";
import { globbed } from "./glob";
import type { Host, Unforeseen } from "./host";
import { extensionOf, folderOf, isInstalled, join, split } from "./paths";
import { type Kind, Resolver } from "./resolver";
import type { Rules } from "./rules";
import { mockedBy, requiredBy } from "./scan";
import { type Code, type Prepared, Sources } from "./sources";

/** A program that requires one file of a folder by a variable is likely to require these many more. */
const siblings: number = 200;

export class Graph {
  readonly disk: Disk;
  readonly resolver: Resolver;
  readonly sources: Sources;
  #host: Host;
  #rules: Rules;
  /** Under `vite`, that of what is required or is not inlined. */
  #outside: Graph | undefined;
  #ran: Set<string> = new Set();
  #inlined: Map<string, boolean> = new Map();
  #told: Set<string>;
  #caughtUp: Promise<unknown> | undefined;

  constructor(host: Host, rules: Rules, outside?: Graph) {
    this.#host = host;
    this.#rules = rules;
    this.#outside = outside;
    this.#told = new Set(host.foreseen.map(keyOf));
    this.disk = outside?.disk ?? new Disk(host.fs);
    this.resolver = new Resolver(
      this.disk,
      rules,
      (name) => name.replace(/^node:/, "") === "module" || host.builtin(name) !== undefined,
    );
    this.sources = new Sources(host, this.disk, this.resolver.tsconfigs, rules);
  }

  /** The path that a module's specifiers are resolved from, even if it is no file. */
  parentOf(id: string): string {
    return id.startsWith("/") ? split(id)[0] : join(this.#rules.root ?? "/", "index.js");
  }

  async locate({ specifier, parent, kind }: Unforeseen, ahead: boolean): Promise<string> {
    const known = this.resolver.known(specifier, parent, kind);
    if (known) return known;
    const id = this.#rules.plugin?.resolve && (await this.#rules.plugin.resolve(specifier, parent));
    if (id) return this.resolver.remember(specifier, parent, kind, id);
    return this.#host.settled(() => this.resolver.resolve(specifier, parent, kind), { ahead });
  }

  /** If this misses, the next start reads the module ahead. */
  resolveNow(request: Unforeseen, registered?: string[]): string {
    const { specifier, parent, kind } = request;
    if (!this.resolver.known(specifier, parent, kind) && !this.#host.builtinNames.includes(specifier))
      this.#foresee(request);
    return this.resolver.resolve(specifier, parent, kind, registered);
  }

  preparedNow(id: string, kind: Kind): Exclude<Prepared, { form: "fault" }> {
    const request = { specifier: id, parent: this.parentOf(id), kind };
    if (!this.sources.kept(id)) this.#foresee(request);
    const prepared = this.sources.now(id);
    if (prepared?.form === "fault") throw prepared.error;
    this.#ran.add(id);
    if (prepared) return prepared;
    if (this.#host.foreseen.some((earlier) => keyOf(earlier) === keyOf(request)))
      throw coded(
        "ERR_REQUIRE_ESM",
        `The sandbox cannot compile ${id} while the program waits. Load it with import().`,
      );
    this.#foresee(request);
    return this.#host.startAgain();
  }

  /** May miss. */
  isOutside(id: string): boolean {
    if (!this.#outside || !id.startsWith("/")) return false;
    const [path, query] = split(id);
    const isPackage = (): boolean =>
      !query && isInstalled(path) && /\.[cm]?js$/.test(path) && this.sources.isPlain(path);
    if (!this.#inlined.has(id)) this.#inlined.set(id, this.#rules.inline?.(path) ?? !isPackage());
    return !this.#inlined.get(id);
  }

  async readAhead(requests: Unforeseen[]): Promise<void> {
    const seen = new Set<string>();
    this.#caughtUp ??= Promise.all(this.#host.foreseen.map((request) => this.#catchUp(request)));
    await Promise.all([this.#caughtUp, ...requests.map((request) => this.#follow(request, seen))]);
  }

  /** For a module that is sure to run, so the user may be asked for its file. */
  async readFrom(id: string): Promise<void> {
    if (id.startsWith("node:")) return;
    const outside = this.#outside && (await this.#host.settled(() => this.isOutside(id))) ? this.#outside : undefined;
    if (outside) return outside.readFrom(id);
    await Promise.all([this.readAhead([]), this.#visit(id, new Set(), false)]);
  }

  #foresee(request: Unforeseen): void {
    if (this.#told.has(keyOf(request))) return;
    this.#told.add(keyOf(request));
    this.#host.foresee(request);
  }

  async #catchUp(request: Unforeseen): Promise<void> {
    const id = await this.locate(request, true).catch(() => undefined);
    const alike = (): string[] =>
      id?.startsWith("/") && !isInstalled(id)
        ? this.disk.paths(folderOf(id)).filter((path) => extensionOf(path) === extensionOf(id))
        : [];
    const others = await this.#host.settled(alike, { ahead: true }).catch(() => []);
    const seen = new Set<string>();
    const specifiers = [request.specifier, ...others.slice(0, siblings)];
    await Promise.all(specifiers.map((specifier) => this.#follow({ ...request, specifier }, seen)));
  }

  /** Never fails: the fault is met again if the module is really loaded. */
  async #follow(request: Unforeseen, seen: Set<string>): Promise<void> {
    const { specifier, parent, kind } = request;
    if (Object.hasOwn(this.#rules.modules ?? {}, specifier)) return;
    if (this.#outside && kind === "require") return this.#outside.#follow(request, seen);
    const id = await this.locate(request, true).catch(() => undefined);
    const companions = this.#rules.companions?.({ specifier, parent, id, sync: kind === "require" }) ?? [];
    await Promise.allSettled([
      id && !id.startsWith("node:") && !this.#ran.has(id) && this.#visit(id, seen, true),
      ...companions.map(async (path) =>
        this.#visit(await this.locate({ ...request, specifier: path }, true), seen, true),
      ),
    ]);
  }

  async #visit(id: string, seen: Set<string>, ahead: boolean): Promise<void> {
    const key = `${this.#rules.preset} ${id}`;
    if (seen.has(key)) return;
    seen.add(key);
    if (this.#outside && (await this.#host.settled(() => this.isOutside(id), { ahead })))
      return this.#outside.#visit(id, seen, ahead);
    const prepared = await this.sources.prepare(id, ahead);
    if (prepared.form !== "code") return;
    const parent = this.parentOf(id);
    const follow = (specifiers: string[], kind: Kind): Promise<void>[] =>
      specifiers.map((specifier) => this.#follow({ specifier, parent, kind }, seen));
    const { code, module } = prepared.script;
    if (module?.globs.length) await this.#expandGlobs(prepared, ahead);
    const imported = [...(module?.imports ?? []), ...(prepared.eager ?? [])].map(({ specifier }) => specifier);
    await Promise.all([
      ...follow([...imported, ...(this.#rules.hoist ? mockedBy(code) : [])], kindOfImports(prepared, this.#rules)),
      ...follow(requiredBy(code), "require"),
    ]);
  }

  async #expandGlobs(code: Code, ahead: boolean): Promise<void> {
    const expand = (): Code["globbed"] =>
      code.script.module?.globs.map((call) => globbed(call, this.parentOf(code.id), this.disk, this.#rules));
    code.globbed = await this.#host.settled(expand, { ahead });
    code.eager = code.globbed?.flatMap(({ eager, files }) => (eager ? files : []));
  }
}

/** Babel leaves a `require` for each import. */
export function kindOfImports({ style, script }: Code, { preset }: Rules): Kind {
  return preset === "jest" || (script.module && style === "lowered") ? "require" : "import";
}

const keyOf = ({ specifier, parent, kind }: Unforeseen): string => `${kind}\0${parent}\0${specifier}`;
