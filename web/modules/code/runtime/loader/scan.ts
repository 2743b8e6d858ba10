// Cheap looks at JavaScript, which spare plain CommonJS a parse.
import { parse } from "es-module-lexer/minimal";
import { variables } from "../../compile/unit";

export const commonjsVariables: string[] = ["exports", "require", "module", "__filename", "__dirname"];

const required: RegExp = /require\w{0,10}(?:\.resolve)?\(\s*(["'`])([^"'`\n$]{1,300})\1\s*[,)]/g;
const mocked: RegExp = /(?:[mM]ock\w{0,20}|Actual)\(\s*\(?\s*(["'`])([^"'`\n$]{1,300})\1\s*[,)]/g;
/** Each branch starts with its word, so that the engine can skip through the text. */
const moduleSyntax: RegExp =
  /(?:import|export)(?<=(?:^|[;}/])[ \t]{0,40}\w{6})\b\s*[\w$*{"']|import\.meta|await\b(?<!\wawait)/m;

/** What the code seems to require. A match in a comment only reads a file too many. */
export function requiredBy(code: string): string[] {
  return [...new Set(Array.from(code.matchAll(required), (match) => match[2]))];
}

export function mockedBy(code: string): string[] {
  return [...new Set(Array.from(code.matchAll(mocked), (match) => match[2]))];
}

export function mayAwait(code: string): boolean {
  return /\bawait\b|\basync\s*(?:function\s*)?\*/.test(code);
}

/** Asks the engine. A package is taken on trust unless it has a word of a module's. */
export function isCommonjs(code: string, installed: boolean): boolean {
  if (installed && !moduleSyntax.test(code)) return true;
  try {
    new Function(...commonjsVariables, code);
    return true;
  } catch {
    return false;
  }
}

/** Respells `import()` as the loader's function, whose name is as long. */
export function withOwnImports(code: string): string {
  if (!/\bimport\s*\(/.test(code)) return code;
  let [result, done] = ["", 0];
  for (const { d: parenthesis, ss: start } of parse(code)[0].toSorted((a, b) => a.ss - b.ss)) {
    if (parenthesis < 0) continue;
    result += code.slice(done, start) + variables.dynamicImport;
    done = start + "import".length;
  }
  return result + code.slice(done);
}
