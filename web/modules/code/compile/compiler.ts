// Compiles the units that sandboxes ask for, and keeps the results between files and calls. It runs outside the
// sandbox that asks, so that no program can change what a later one is given.
import { rewritten } from "./rewrite";
import { parsed } from "./syntax";
import type { Compiled, Fault, Unit } from "./unit";

export type Transpiled = { code: string; mappings: string; errors?: Fault[] };
/** The "transpile" job of esbuild.wasm. */
export type Transpile = (
  units: Pick<Unit, "code" | "language" | "compilerOptions" | "define">[],
) => Promise<Transpiled[]>;

/** The characters of source whose results are kept. */
const room: number = 32 << 20;

export class Compiler {
  /** The least recently used come first. */
  #kept: Map<string, Compiled> = new Map();
  #size: number = 0;

  async compile(units: Unit[], transpile: Transpile): Promise<Compiled[]> {
    const keys = units.map((unit) => JSON.stringify(unit));
    const results = units.map((unit, index) => this.#kept.get(keys[index]) ?? withoutEsbuild(unit));
    const left = units.filter((_, index) => !results[index]);
    const transpiled = left.length > 0 ? await transpile(left) : [];
    let next = 0;
    return units.map((unit, index) =>
      this.#keep(keys[index], results[index] ?? afterEsbuild(unit, transpiled[next++])),
    );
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

/** Plain JavaScript does not wait for esbuild's download. */
function withoutEsbuild(unit: Unit): Compiled | undefined {
  if (unit.language.startsWith("ts") || unit.define) return undefined;
  const compiled = fromJavaScript(unit.code, unit, []);
  return "fault" in compiled && unit.language === "jsx" ? undefined : compiled;
}

function afterEsbuild(unit: Unit, { code, mappings, errors }: Transpiled): Compiled {
  if (errors?.length) return { fault: errors[0], maps: [] };
  return unit.typesOnly ? { code, maps: [mappings] } : fromJavaScript(code, unit, [mappings]);
}

function fromJavaScript(code: string, unit: Unit, maps: string[]): Compiled {
  try {
    const tree = parsed(code, unit.kind);
    return "program" in tree ? { ...rewritten(code, tree, unit), maps } : { fault: tree, maps };
  } catch (error) {
    // One file that nests too deeply must not fail the others of its batch.
    return { fault: { message: `The file cannot be compiled: ${error}`, line: 1, column: 1 }, maps: [] };
  }
}
