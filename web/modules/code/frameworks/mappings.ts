// Source maps with one source and no names, which is all that a compiled file needs.
import {
  decodedMappings,
  encodedMappings,
  originalPositionFor,
  type SourceMapSegment,
  TraceMap,
  traceSegment,
} from "@jridgewell/trace-mapping";

function traced(mappings: string | SourceMapSegment[][]): TraceMap {
  return new TraceMap({ version: 3, sources: ["file"], names: [], mappings } as never);
}

/** The segments of each generated line of a compiler's map. */
export function linesOf(map: object | undefined): SourceMapSegment[][] {
  const { mappings = "" } = (map ?? {}) as { mappings?: string };
  return decodedMappings(traced(mappings)).map((line) =>
    line.map((segment): SourceMapSegment => (segment.length === 1 ? segment : [segment[0], 0, segment[2], segment[3]])),
  );
}

export function mappingsOf(lines: SourceMapSegment[][]): string {
  return encodedMappings(traced(lines));
}

/** Leads the lines on through the mappings of an earlier step, if there was one. */
export function through(lines: SourceMapSegment[][], earlier: string | undefined): SourceMapSegment[][] {
  if (!earlier) return lines;
  const map = traced(earlier);
  return lines.map((line) =>
    line.map((segment): SourceMapSegment => {
      const found = segment.length > 1 && traceSegment(map, segment[2] ?? 0, segment[3] ?? 0);
      return found && found.length !== 1 ? [segment[0], 0, found[2], found[3]] : [segment[0]];
    }),
  );
}

/** Where a place in compiled code comes from. The numbers count from 1, and stay if the mappings do not say. */
export function placeBefore(
  mappings: string | undefined,
  line: number,
  column: number,
): { line: number; column: number } {
  if (!mappings || line < 1 || column < 1) return { line, column };
  const map = traced(mappings);
  const at = { line, column: column - 1 };
  const found = [originalPositionFor(map, at), originalPositionFor(map, { ...at, bias: -1 })].find(
    ({ source }) => source,
  );
  return found?.source ? { line: found.line, column: found.column + 1 } : { line, column };
}
