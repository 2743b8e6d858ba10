// Decides what kind of module a file is, and has it compiled if it cannot run as it stands.
import type { Compiled, Language, Script, Unit } from "../../compile/unit";
import { originOf } from "../origins";
import { assetOf, stylesOf } from "./assets";
import type { Disk } from "./disk";
import { refusalOfSyntax } from "./erasing";
import { coded, syntaxError } from "./errors";
import type { Globbed } from "./glob";
import type { Host } from "./host";
import { extensionOf, folderOf, isInstalled, split } from "./paths";
import type { Awaitable, Rules, Source } from "./rules";
import { isCommonjs, mayAwait, withOwnImports } from "./scan";
import type { Tsconfigs } from "./tsconfig";

/**
 * How a file with imports or exports runs. `linked` is the language's way. The others load each import as they reach
 * it and have exports that can be replaced: `inlined` as in Vitest, and `lowered` as CommonJS from Babel.
 */
export type Style = "linked" | "inlined" | "lowered";

export interface Code {
  form: "code";
  id: string;
  script: Script;
  style: Style;
  /** Its extension or its package says that it is a module. */
  declared: boolean;
  /** It is TypeScript, so a name that it only exports again may be a type's. */
  forwardsTypes?: boolean;
  /** What `import.meta.glob` finds, and the files of that which are imported with the module. */
  globbed?: Globbed[];
  eager?: Globbed["files"];
}

export type Prepared =
  Code | { form: "json"; text: string } | { form: "data"; exports: object } | { form: "fault"; error: unknown };

/** Code that waits for the compiler. */
type Draft = { form: "draft"; unit: Unit; maps: string[]; declared: boolean };

type Hooked = Source | Prepared | undefined;

const usedOptions: RegExp =
  /^(jsx.*|target|experimentalDecorators|useDefineForClassFields|verbatimModuleSyntax|preserveValueImports|importsNotUsedAsValues|strict|alwaysStrict)$/;

export class Sources {
  #host: Host;
  #disk: Disk;
  #tsconfigs: Tsconfigs;
  #rules: Rules;
  /** With the text that each was made from, since a program may write a module and then load it. */
  #kept: Map<string, { text?: string; prepared: Prepared }> = new Map();
  #preparing: Map<string, Promise<Prepared>> = new Map();
  #given: Map<string, Source> = new Map();
  #batch: { units: Unit[]; compiled: Promise<Compiled[]> } | undefined;

  constructor(host: Host, disk: Disk, tsconfigs: Tsconfigs, rules: Rules) {
    this.#host = host;
    this.#disk = disk;
    this.#tsconfigs = tsconfigs;
    this.#rules = rules;
  }

  /** Makes a module of text that is in no file. */
  give(id: string, code: string): void {
    this.#given.set(id, { code, language: "ts" });
  }

  kept(id: string): Prepared | undefined {
    return this.#kept.get(id)?.prepared;
  }

  /** Undefined if the module needs the compiler or a plugin's promise, which cannot be waited for. */
  now(id: string): Prepared | undefined {
    const kept = this.#current(id);
    if (kept) return kept;
    const steps = this.#steps(id, (work) => work());
    let step = steps.next();
    while (!step.done && !(step.value instanceof Promise)) step = steps.next(step.value);
    if (!step.done) return void (step.value as Promise<unknown>).catch(() => {});
    const { made, text } = step.value;
    return made.form === "draft" ? undefined : this.#keep(id, made, text);
  }

  /** Rejects only for want of a file, which is not remembered. */
  prepare(id: string, ahead: boolean): Promise<Prepared> {
    const key = `${ahead}${id}`;
    const preparing = this.#preparing.get(key) ?? this.#prepare(id, ahead).finally(() => this.#preparing.delete(key));
    this.#preparing.set(key, preparing);
    return preparing;
  }

  /** Whether Node could run a package's JavaScript without taking it for a module by its syntax alone. */
  isPlain(path: string): boolean {
    return this.#kindOf(path) !== "either" || isCommonjs(withoutHashbang(this.#disk.text(path)), true);
  }

  #current(id: string): Prepared | undefined {
    const { text, prepared } = this.#kept.get(id) ?? {};
    return text === undefined || text === this.#disk.text(split(id)[0]) ? prepared : undefined;
  }

  #keep(id: string, prepared: Prepared, text?: string): Prepared {
    this.#kept.set(id, { text, prepared });
    return prepared;
  }

  async #prepare(id: string, ahead: boolean): Promise<Prepared> {
    const settled = <Value>(work: () => Value): Promise<Value> => this.#host.settled(work, { ahead });
    const kept = this.#kept.has(id) && (await settled(() => this.#current(id)));
    if (kept) return kept;
    const steps = this.#steps(id, settled);
    let step = steps.next();
    while (!step.done) step = steps.next(step.value instanceof Promise ? await step.value : step.value);
    const { made, text } = step.value;
    return this.#keep(
      id,
      made.form === "draft" ? this.#finished(id, made, await this.#compile(made.unit)) : made,
      text,
    );
  }

  /** Yields what may be a promise, and is given its value. */
  *#steps(
    id: string,
    settled: (work: () => unknown) => unknown,
  ): Generator<unknown, { made: Prepared | Draft; text?: string }> {
    const { plugin } = this.#rules;
    const given = this.#given.get(id) ?? (id.startsWith("data:") ? inUrl(id) : undefined);
    const loaded = given ?? ((yield this.#attempt(() => plugin?.load?.(id))) as Hooked);
    if (loaded && "form" in loaded) return { made: loaded };
    const read = (): object | string => assetOf(id, this.#disk, this.#rules) ?? this.#disk.text(split(id)[0]);
    const text = loaded ? undefined : ((yield settled(read)) as object | string);
    if (typeof text === "object") return { made: { form: "data", exports: text } };
    const source = loaded ?? { code: text ?? "" };
    const changed = (yield this.#attempt(() => plugin?.transform?.(source.code, id))) as Hooked;
    if (changed && "form" in changed) return { made: changed, text };
    const made = yield settled(() => this.#draft(id, changed ?? source, Boolean(changed ?? loaded)));
    return { made: made as Prepared | Draft, text };
  }

  /** A plugin's failure is the module's, and waits until that is loaded. */
  #attempt(hook: () => Awaitable<Source | undefined>): Awaitable<Hooked> {
    const fault = (error: unknown): Prepared => ({ form: "fault", error });
    try {
      const result = hook();
      return result instanceof Promise ? result.catch(fault) : result;
    } catch (error) {
      if (this.#host.isMiss(error)) throw error;
      return fault(error);
    }
  }

  /** `made` code is JavaScript whatever its file's name, unless it is the styles of a component. */
  #draft(id: string, source: Source, made: boolean): Prepared | Draft {
    const [path, query] = split(id);
    const { preset, hoist, define, inline } = this.#rules;
    const styles = (!made || query) && stylesOf(id, source.code, this.#rules);
    if (styles && !source.language) return { form: "data", exports: styles };
    if (!made && path.endsWith(".json")) return { form: "json", text: source.code };
    const code = withoutHashbang(source.code);
    const maps = source.map ? [(typeof source.map === "string" ? JSON.parse(source.map) : source.map).mappings] : [];
    const installed = isInstalled(path);
    const language = source.language ?? this.#languageOf(path);
    if (preset === "node" && language === "ts" && installed) {
      const message = `Node strips no types under node_modules: ${path}`;
      return { form: "fault", error: coded("ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING", message) };
    }
    const own = this.#kindOf(path);
    const declared = own === "module";
    // Jest runs a file that it does not transform as it stands.
    const untouched = preset === "jest" && !(inline?.(path) ?? !installed);
    const kind = untouched ? "commonjs" : preset === "vite" ? "module" : this.#loosened(own, path);
    const hoists =
      !untouched && hoist && [...hoist.calls, ...(hoist.values ?? [])].some((name) => code.includes(`.${name}`));
    const defines = Object.entries(define ?? {}).filter(([name]) => code.includes(name));
    const marksAwaits = this.#host.marksAwaits && mayAwait(code);
    const plain = !hoists && !marksAwaits && defines.length === 0 && kind !== "module" && !language.startsWith("ts");
    if (plain && isCommonjs(code, installed))
      return { form: "code", id, script: { code: withOwnImports(code), maps }, style: "lowered", declared };
    const unit: Unit = {
      code,
      language: untouched ? "js" : language,
      kind,
      compilerOptions: language === "js" ? undefined : this.#compilerOptions(path),
      define: defines.length > 0 ? Object.fromEntries(defines) : undefined,
      hoist: hoists ? { ...hoist, ...source.hoist, to: preset === "jest" ? "block" : "file" } : undefined,
      marksAwaits,
      importsInPlace: this.#rules.importsInPlace && this.#lowers(path, declared),
    };
    return { form: "draft", unit, maps, declared };
  }

  #finished(id: string, { unit, maps: earlier, declared }: Draft, compiled: Compiled): Prepared {
    const maps = [...compiled.maps, ...earlier];
    if ("fault" in compiled)
      return {
        form: "fault",
        error: syntaxError(split(id)[0], { ...compiled.fault, ...originOf({ maps }, compiled.fault) }),
      };
    const { preset, transformsTypes } = this.#rules;
    const erases = preset === "node" && unit.language === "ts" && !transformsTypes;
    const error = erases && refusalOfSyntax(split(id)[0], unit.code, compiled.maps[0]);
    if (error) return { form: "fault", error };
    const forwardsTypes = preset !== "node" && unit.language.startsWith("ts");
    const lowers = this.#lowers(id, declared);
    const style = lowers && !compiled.module?.async ? "lowered" : lowers || preset === "vite" ? "inlined" : "linked";
    return { form: "code", id, script: { ...compiled, maps }, style, declared, forwardsTypes };
  }

  #lowers(path: string, declared: boolean): boolean {
    const { preset } = this.#rules;
    return preset === "jest" || (preset === "tsx" && !declared && !isInstalled(path));
  }

  /** Units that are asked for together, as a level of the graph is, go in one request. */
  async #compile(unit: Unit): Promise<Compiled> {
    if (!this.#batch) {
      const units: Unit[] = [];
      const compiled = Promise.resolve().then(() => {
        this.#batch = undefined;
        return this.#host.compile(units);
      });
      this.#batch = { units, compiled };
    }
    const index = this.#batch.units.push(unit) - 1;
    return (await this.#batch.compiled)[index];
  }

  #kindOf(path: string): Unit["kind"] {
    if (/\.m[jt]s$/.test(path) || path.startsWith("data:")) return "module";
    if (/\.c[jt]s$/.test(path)) return "commonjs";
    const type = path.startsWith("/") && this.#disk.scopeOf(folderOf(path))?.type;
    return type === "module" || type === "commonjs" ? type : "either";
  }

  /** A compiler lets a file of CommonJS be written with imports. */
  #loosened(kind: Unit["kind"], path: string): Unit["kind"] {
    const { preset } = this.#rules;
    if (preset === "node") return kind;
    return kind === "commonjs" || preset === "jest" || this.#given.has(path) ? "either" : kind;
  }

  #languageOf(path: string): Language {
    const extension = extensionOf(path);
    if (/^\.[cm]?ts$/.test(extension)) return "ts";
    if (extension === ".tsx" || extension === ".jsx") return extension.slice(1) as Language;
    const { preset } = this.#rules;
    return preset === "node" || preset === "vite" || (preset === "tsx" && isInstalled(path)) ? "js" : "jsx";
  }

  #compilerOptions(path: string): Record<string, unknown> {
    // Node reads no tsconfig.json, and keeps every import that is not marked as a type's.
    if (this.#rules.preset === "node") return { verbatimModuleSyntax: true };
    const found = path.startsWith("/") ? this.#tsconfigs.optionsFor(path) : {};
    const given = { ...found, ...this.#rules.compilerOptions };
    const jsx = given.jsxFactory ? undefined : this.#rules.defaultJsx;
    const options = Object.entries({ ...(jsx && { jsx }), ...given });
    return Object.fromEntries(options.filter(([name]) => usedOptions.test(name)));
  }
}

const withoutHashbang = (code: string): string => code.replace(/^#!/, "//");

function inUrl(url: string): Source {
  const comma = url.indexOf(",");
  const body = decodeURIComponent(url.slice(comma + 1));
  if (!url.slice(0, comma).endsWith(";base64")) return { code: body, language: "js" };
  return { code: new TextDecoder().decode(Uint8Array.from(atob(body), (byte) => byte.charCodeAt(0))), language: "js" };
}
