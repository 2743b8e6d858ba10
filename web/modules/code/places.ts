// Turns places in a bundle into places in its sources.
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { bundleName, runtimeName } from "./protocol";

const frames: RegExp = new RegExp(
  String.raw`(\n[ \t]+at [^\n]{0,300}?)?(${bundleName}|${runtimeName}):(\d+):(\d+)(\)?)`,
  "g",
);

export class Places {
  #map: TraceMap;

  constructor(map: string) {
    this.#map = new TraceMap(map);
  }

  /** Rewrites every stack trace in text, without the frames of the runtime and of the bundler's glue. */
  rewrite(text: string): string {
    return text.replace(frames, (whole, lead: string | undefined, script, line, column, close) => {
      const place = script === bundleName && this.#find(Number(line), Number(column) - 1);
      if (!place) return lead ? "" : whole;
      return `${lead ?? ""}${place.source}:${place.line}:${place.column + 1}${close}`;
    });
  }

  /** The sources of the lines of code that ask where they are. */
  sourcesOf(code: string): Record<number, string> {
    const sources: Record<number, string> = {};
    code.split("\n").forEach((text, index) => {
      const column = text.search(/import\.meta|__dirname|__filename/);
      const place = column >= 0 && this.#find(index + 1, column);
      if (place) sources[index + 1] = place.source;
    });
    return sources;
  }

  #find(line: number, column: number): { source: string; line: number; column: number } | undefined {
    if (line < 1 || column < 0) return undefined;
    const place = originalPositionFor(this.#map, { line, column });
    if (place.source === null) return undefined;
    // No workspace path has a colon but after its store; the bundler's stubs do.
    return /:(?!\/\/)/.test(place.source) ? undefined : { ...place, source: place.source };
  }
}

/** The innermost frame of a rewritten stack that is in the user's own code, as "file:line:column". */
export function firstPlace(stack: string): string | undefined {
  const places = stack
    .split("\n")
    .flatMap((line) => /^\s+at (?:async )?(?:[^(]* \()?(.+:\d+:\d+)\)?(?: \{)?$/.exec(line.slice(0, 1000))?.[1] ?? []);
  return places.find((place) => !/node_modules\/|<anonymous>/.test(place)) ?? places[0];
}
