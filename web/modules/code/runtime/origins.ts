// Turns a place in a module's compiled code into one in its file.
import { TraceMap, traceSegment } from "@jridgewell/trace-mapping";
import type { Script } from "../compile/unit";

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

type Mapped = Pick<Script, "edits" | "maps">;

const traces: Map<string, TraceMap> = new Map();
const evaluated: { path: string; script: Mapped }[] = [];

/** Matches a place in code that `evaluate` was given. */
export const evaluatedPlace: RegExp = /tabkeel-module-(\d+):(\d+):(\d+)/g;

/** Makes a function of `script`, with the text of one line before it and any text after it. */
export function evaluate(path: string, script: Script, before: string, after: string): unknown {
  const number = evaluated.push({ path, script }) - 1;
  // biome-ignore lint/security/noGlobalEval: running the user's modules is what the sandbox is for.
  return globalThis.eval(`${before}\n${script.code}\n${after}\n//# sourceURL=tabkeel-module-${number}`);
}

/** Takes the three numbers of an `evaluatedPlace`. */
export function sourceOf(number: number, line: number, column: number): (Position & { path: string }) | undefined {
  const module = evaluated[number];
  return module && { path: module.path, ...originOf(module.script, { line: Math.max(line - 1, 1), column }) };
}

export function originOf({ edits, maps }: Mapped, position: Position): Position {
  let [line, column] = [position.line - 1, position.column - 1];
  const edit = edits && segmentAt(edits, line, column);
  if (edit) [line, column] = [edit[2], edit[3] + (edit.length === 5 ? 0 : column - edit[0])];
  for (const mappings of maps) {
    const segment = segmentAt(mappings, line, column);
    if (segment) [line, column] = [segment[2], segment[3]];
  }
  return { line: line + 1, column: column + 1 };
}

function segmentAt(mappings: string, line: number, column: number): readonly number[] | undefined {
  const trace = traces.get(mappings) ?? new TraceMap({ version: 3, sources: [], names: [], mappings });
  traces.set(mappings, trace);
  const segment = traceSegment(trace, line, column);
  return segment && segment.length > 1 ? segment : undefined;
}
