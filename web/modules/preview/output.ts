// The lines of the preview's console: where each comes from, and which are kept.
import { originalPositionFor, type TraceMap } from "@jridgewell/trace-mapping";
import type { Methods } from "../../sdk/types.gen";
import type { Level } from "./protocol";

export type Built = Methods["preview.page"]["result"];

export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Line {
  level: Level;
  text: string;
  /** Innermost first. */
  places: Place[];
  /** How often it came in a row. */
  count: number;
}

const maxLines: number = 200;

/** The frames of a stack trace that lie in the project, with those of its packages last. */
export function placesIn(stack: string, map: TraceMap | undefined): Place[] {
  const places = [...stack.matchAll(/(bundle|workspace):\/\/\/(\S+?):(\d+):(\d+)/g)].flatMap(
    ([, scheme, name, line, column]): Place[] => {
      if (scheme === "workspace") return [{ file: decoded(name), line: Number(line), column: Number(column) }];
      const at = { line: Math.max(1, Number(line)), column: Math.max(0, Number(column) - 1) };
      const found = map && originalPositionFor(map, at);
      return found?.source ? [{ file: found.source, line: found.line, column: found.column + 1 }] : [];
    },
  );
  const distinct = [...new Map(places.map((place) => [spell(place), place])).values()];
  const inPackage = ({ file }: Place): number => Number(file.includes("node_modules/"));
  return distinct.sort((a, b) => inPackage(a) - inPackage(b)).slice(0, 5);
}

/** A build's problems as lines. */
export function linesOf({ errors, warnings }: Pick<Built, "errors" | "warnings">): Line[] {
  const as = (level: Level, problems: Built["errors"]): Line[] =>
    problems.map(({ message, ...place }) => ({ level, text: message, places: place.file ? [place] : [], count: 1 }));
  return [...as("error", errors), ...as("warn", warnings)];
}

function decoded(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

export function spell({ file, line }: Place): string {
  return `${file}:${line}`;
}

/** When the list is full the oldest plain message goes, so that chatter does not push out an error. */
export function appended(lines: Line[], line: Line): Line[] {
  const last = lines.at(-1);
  if (last && JSON.stringify({ ...last, count: 1 }) === JSON.stringify(line)) {
    return lines.with(-1, { ...last, count: last.count + 1 });
  }
  const all = [...lines, line];
  const plain = all.findIndex(({ level }) => level === "log");
  return all.length > maxLines ? all.toSpliced(Math.max(plain, 0), 1) : all;
}
