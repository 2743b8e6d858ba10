// Finds the TypeScript that Node refuses, since it only erases types.
import { decodedMappings, TraceMap } from "@jridgewell/trace-mapping";
import { coded } from "./errors";

const gap: string = String.raw`(?:\s|/\*[^*]{0,999}(?:\*+[^*/][^*]{0,999}){0,99}\*+/|//.{0,999}\n){0,200}`;
const name: string = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]{0,200}`;

/** Each ends where esbuild maps a name from, if the text is code and not a comment, a string or a declaration. */
const forms: [what: string, pattern: RegExp][] = Object.entries({
  "an enum": String.raw`\benum\s+(?=${name}\s*\{)`,
  "a namespace with values": String.raw`\b(?:namespace|module)[ \t]+(?=${name}\s*[.{])`,
  "a parameter property": String.raw`[(,]${gap}(?:(?:public|protected|private|override|readonly)[ \t]+){1,3}(?=${name}\s*[?:=,)])`,
  "an import with =": String.raw`\bimport\s+(?=${name}\s*=)`,
  "an export with =": String.raw`\bexport\s*=\s*`,
  "a type assertion in angle brackets": String.raw`(?:[=(,:[]|=>|\breturn)\s*<[\w$.[\]|<> ]{1,200}>\s*(?=[\w$"'{[])`,
}).map(([what, pattern]) => [what, new RegExp(pattern, "gu")]);

/** `mappings` lead from what esbuild made of `code` back to it. */
export function refusalOfSyntax(path: string, code: string, mappings: string): Error | undefined {
  const suspects = forms.flatMap(([what, pattern]) =>
    [...code.matchAll(pattern)].map((match) => ({ what, at: match.index + match[0].length })),
  );
  if (suspects.length === 0) return undefined;
  const lineStarts = [0, ...[...code.matchAll(/\r\n?|[\n\u2028\u2029]/g)].map((end) => end.index + end[0].length)];
  const segments = decodedMappings(new TraceMap({ version: 3, sources: [], names: [], mappings })).flat();
  const lines = new Map(segments.map(([, , line = 0, column = 0]) => [lineStarts[line] + column, line + 1]));
  const found = suspects.find(({ at }) => lines.has(at));
  if (!found) return undefined;
  const message = `Node only strips types, and ${path}:${lines.get(found.at)} has ${found.what}.`;
  return coded("ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX", message, SyntaxError);
}
