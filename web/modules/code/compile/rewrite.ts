// Turns JavaScript into the body of a function that the loader can call.
import { analyze, type Scope } from "eslint-scope";
import MagicString from "magic-string";
import { Bindings } from "./bindings";
import { Refusal } from "./factories";
import { Hoister } from "./hoist";
import { end, landmarksOf, literalOf, parsed, start, type Tree } from "./syntax";
import { awaitMarks, type Compiled, type Script, type Unit, variables } from "./unit";

/** A unit's code as plain JavaScript, and the mappings that lead back from that. */
export interface Piece {
  unit: Unit;
  code: string;
  maps: string[];
}

export function rewriteAll(pieces: Piece[]): Compiled[] {
  return pieces.map(({ unit, code, maps }) => {
    try {
      const tree = parsed(code, unit.kind);
      return "program" in tree ? { ...rewritten(code, tree, unit), maps } : { fault: tree, maps };
    } catch (error) {
      if (error instanceof Refusal) return { fault: error.faultIn(code), maps };
      // One file that nests too deeply must not fail the others of its batch.
      return { fault: { message: `The file cannot be compiled: ${error}`, line: 1, column: 1 }, maps: [] };
    }
  });
}

function rewritten(code: string, tree: Tree, unit: Unit): Omit<Script, "maps"> {
  const text = new MagicString(code);
  const landmarks = landmarksOf(tree.program);
  const importsInPlace = unit.importsInPlace && !landmarks.awaits;
  const bindings = tree.isModule ? new Bindings(text, { ...unit, importsInPlace }, tree.program) : undefined;
  const top = bindings?.bindsNames || unit.hoist ? topScopeOf(tree) : undefined;
  if (top) bindings?.rewriteUses(top, landmarks);
  for (const meta of landmarks.metas) text.update(start(meta), end(meta), `${variables.link}.meta`);
  const hoister = unit.hoist && top && new Hoister(unit.hoist, text, top);
  const rest = hoister ? hoister.lift(landmarks) : tree.program.body[0];
  for (const node of landmarks.dynamicImports)
    if (!hoister?.unwrapped.has(node)) text.update(start(node), start(node) + "import".length, variables.dynamicImport);
  for (const [node, mark] of unit.marksAwaits ? landmarks.awaited : [])
    if (!hoister?.unwrapped.has(node))
      text.prependRight(start(node), ` ${awaitMarks}.${mark}((`).prependLeft(end(node), "))");
  if (bindings) {
    if (rest) text.prependRight(start(rest), ";yield;");
    else text.append("\n;yield;");
    text.prepend(`"use strict";${bindings.header()}yield;`);
  }
  const globs = landmarks.globs.map((call) => call.arguments.map(literalOf));
  return {
    code: text.toString(),
    module: bindings && {
      imports: bindings.imports,
      sources: bindings.sources(),
      async: landmarks.awaits,
      importsInPlace,
      globs,
    },
    edits: text.generateMap().mappings,
  };
}

function topScopeOf({ program, isModule }: Tree): Scope {
  const sourceType = isModule ? "module" : "commonjs";
  const { scopes } = analyze(program as never, { ecmaVersion: 2022, sourceType, ignoreEval: true });
  // The first is the global one.
  return scopes[1];
}
