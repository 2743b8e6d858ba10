// Compiles the units that sandboxes ask for, and keeps the results between files and calls. It runs outside the
// sandbox that asks, so that no program can change what a later one is given.
import type { Piece } from "./rewrite";
import type { Compiled, Fault, Unit } from "./unit";

export type Transpiled = { code: string; mappings: string; errors?: Fault[] };

export interface Passes {
  /** The "transpile" job of esbuild.wasm. */
  transpile(units: Unit[]): Promise<Transpiled[]>;
  rewrite(pieces: Piece[]): Promise<Compiled[]>;
}

/** The characters of source whose results are kept. */
const room: number = 32 << 20;

export class Compiler {
  /** The least recently used come first. */
  #kept: Map<string, Compiled> = new Map();
  #size: number = 0;

  async compile(units: Unit[], passes: Passes): Promise<Compiled[]> {
    const keys = units.map((unit) => JSON.stringify(unit));
    const results = new Map(units.map((unit, index) => [unit, this.#kept.get(keys[index])]));
    const rewrite = async (pieces: Piece[]): Promise<void> => {
      const compiled = pieces.length > 0 ? await passes.rewrite(pieces) : [];
      for (const [index, { unit }] of pieces.entries()) results.set(unit, compiled[index]);
    };
    const transpile = async (some: Unit[]): Promise<void> => {
      const pieces: Piece[] = [];
      for (const [index, { code, mappings, errors }] of (some.length > 0
        ? await passes.transpile(some)
        : []
      ).entries()) {
        if (errors?.length) results.set(some[index], { fault: errors[0], maps: [] });
        else if (some[index].typesOnly) results.set(some[index], { code, maps: [mappings] });
        else pieces.push({ unit: some[index], code, maps: [mappings] });
      }
      await rewrite(pieces);
    };
    // Plain JavaScript does not wait for esbuild's download.
    const isPlain = (unit: Unit): boolean => !unit.language.startsWith("ts") && !unit.define;
    const fresh = units.filter((unit) => !results.get(unit));
    const plain = fresh.filter(isPlain);
    await Promise.all([
      rewrite(plain.map((unit) => ({ unit, code: unit.code, maps: [] }))),
      transpile(fresh.filter((unit) => !isPlain(unit))),
    ]);
    await transpile(plain.filter((unit) => unit.language === "jsx" && "fault" in (results.get(unit) as Compiled)));
    return units.map((unit, index) => this.#keep(keys[index], results.get(unit) as Compiled));
  }

  #keep(key: string, compiled: Compiled): Compiled {
    if (!this.#kept.delete(key)) this.#size += key.length;
    this.#kept.set(key, compiled);
    for (const oldest of this.#kept.keys()) {
      if (this.#size <= room) break;
      this.#kept.delete(oldest);
      this.#size -= oldest.length;
    }
    return compiled;
  }
}
