// Rewrites a module's import and export statements, and the uses of what it imports.
import type { Scope } from "eslint-scope";
import type MagicString from "magic-string";
import type { ESTree } from "meriyah";
import { end, type Landmarks, type Node, nameOf, start } from "./syntax";
import { type Import, type Shape, type Unit, variables } from "./unit";

type From = ESTree.ImportDeclaration | ESTree.ExportAllDeclaration | ESTree.ExportNamedDeclaration;

const gap: string = String.raw`(?:\s|/\*[^]*?\*/|//.*)*`;
const exportDefault: RegExp = new RegExp(`export${gap}default`, "y");
const beforeParameters: RegExp = new RegExp(String.raw`(?:async${gap})?function${gap}\*?`, "y");
const defaultName: string = "__default";

export class Bindings {
  imports: Import[] = [];
  #text: MagicString;
  #unit: Unit;
  /** The expression that reads each imported name, and each exported one. */
  #imported: Map<string, string> = new Map();
  #exported: Map<string, () => string> = new Map();
  /** Where each imported name comes from, and the variable or the import's name behind an export. */
  #origins: Map<string, [name: string, from: number]> = new Map();
  #sources: Shape["sources"] = [];
  /** Stretches that are gone, by where their identifiers start. */
  #dropped: Set<number> = new Set();
  #naming: string = "";
  #counted: number = 0;
  #line: number = 1;
  #lineStart: number = 0;

  constructor(text: MagicString, unit: Unit, program: ESTree.Program) {
    this.#text = text;
    this.#unit = unit;
    for (const statement of program.body as Node[]) {
      if (statement.type === "ImportDeclaration") this.#import(statement);
      else if (statement.type === "ExportAllDeclaration") this.#exportAll(statement);
      else if (statement.type === "ExportNamedDeclaration") this.#exportNamed(statement);
      else if (statement.type === "ExportDefaultDeclaration") this.#exportDefault(statement);
    }
  }

  get bindsNames(): boolean {
    return this.#imported.size > 0;
  }

  sources(): Shape["sources"] {
    return this.#sources
      .map(([exported, name, from]): Shape["sources"][0] => [
        exported,
        ...((from === undefined && this.#origins.get(name)) || ([name, from] as const)),
      ])
      .filter(([exported, name, from]) => exported !== name || from !== undefined);
  }

  /** The statement that gives the loader the exports. */
  header(): string {
    const getters = [...this.#exported].map(([name, read]) => `[${JSON.stringify(name)},()=>${read()}]`);
    return `${this.#naming}${variables.link}.export([${getters}]);`;
  }

  rewriteUses(top: Scope, { callees, shorthands, blocks }: Landmarks): void {
    const statements = new Set(blocks.flat().map(start));
    for (const [name, read] of this.#imported) {
      // One with a default value in a pattern is referred to twice.
      for (const node of new Set(top.set.get(name)?.references.map(({ identifier }) => identifier as Node))) {
        const at = start(node);
        if (this.#dropped.has(at)) continue;
        let [until, use] = [end(node), shorthands.has(at) ? `${name}:${read}` : read];
        // A call gets no `this`, must not continue the line before, and is placed by the engine at its parenthesis.
        if (callees.has(at)) use = `${statements.has(at) ? ";" : ""}(0,${read})`;
        if (callees.has(at) && this.#text.original[until] === "(") [until, use] = [until + 1, `${use}(`];
        this.#text.update(at, until, use, { storeName: true });
      }
    }
  }

  #from(statement: From): [Import, (name?: string) => string] {
    const specifier = String(statement.source?.value);
    const type = statement.attributes?.find(({ key }) => nameOf(key) === "type")?.value;
    const early = this.#unit.hoist?.from.includes(specifier);
    const entry: Import = {
      specifier,
      ...this.#placeOf(statement),
      type: type && nameOf(type),
      names: [],
      forwarded: [],
      early,
    };
    const index = this.imports.push(entry) - 1;
    const load = this.#unit.importsInPlace ? `${variables.link}.load(${index})` : "";
    this.#text.update(start(statement), end(statement), `;${load};`);
    const namespace = `${variables.imports}[${index}]`;
    const member = (name: string): string => (/^[a-z_$][\w$]*$/i.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`);
    return [entry, (name) => namespace + (name === undefined ? "" : member(name))];
  }

  /** Statements come in order, so the count of lines goes on from the last. */
  #placeOf(statement: Node): { line: number; column: number } {
    for (; this.#counted < start(statement); this.#counted++)
      if (this.#text.original[this.#counted] === "\n")
        [this.#line, this.#lineStart] = [this.#line + 1, this.#counted + 1];
    return { line: this.#line, column: this.#counted - this.#lineStart + 1 };
  }

  #import(statement: ESTree.ImportDeclaration): void {
    const [{ names }, read] = this.#from(statement);
    for (const part of statement.specifiers) {
      const name = part.type === "ImportSpecifier" ? nameOf(part.imported) : "default";
      const whole = part.type === "ImportNamespaceSpecifier";
      if (!whole) names.push(name);
      if (!whole) this.#origins.set(part.local.name, [name, this.imports.length - 1]);
      this.#imported.set(part.local.name, whole ? read() : read(name));
    }
  }

  #exportAll(statement: ESTree.ExportAllDeclaration): void {
    const [entry, read] = this.#from(statement);
    if (statement.exported) this.#exported.set(nameOf(statement.exported), read);
    else entry.star = true;
  }

  #exportNamed(statement: ESTree.ExportNamedDeclaration): void {
    const { declaration, specifiers, source } = statement;
    if (declaration) {
      this.#text.update(start(statement), start(declaration), ";");
      for (const name of namesIn(declaration)) this.#exported.set(name, () => name);
    } else if (source) {
      const [{ forwarded }, read] = this.#from(statement);
      for (const { local, exported } of specifiers) {
        forwarded.push(nameOf(local));
        this.#sources.push([nameOf(exported), nameOf(local), this.imports.length - 1]);
        this.#exported.set(nameOf(exported), () => read(nameOf(local)));
      }
    } else {
      this.#text.update(start(statement), end(statement), ";");
      for (const { local, exported } of specifiers) {
        this.#dropped.add(start(local));
        this.#sources.push([nameOf(exported), nameOf(local)]);
        this.#exported.set(nameOf(exported), () => this.#imported.get(nameOf(local)) ?? nameOf(local));
      }
    }
  }

  #exportDefault(statement: ESTree.ExportDefaultDeclaration): void {
    const declaration = statement.declaration as Node;
    const isFunction = declaration.type === "FunctionDeclaration";
    const own = isFunction || declaration.type === "ClassDeclaration" ? declaration.id?.name : undefined;
    this.#exported.set("default", () => own ?? defaultName);
    if (own) this.#sources.push(["default", own]);
    const keywords = this.#past(exportDefault, start(statement));
    if (own || isFunction) {
      this.#text.update(start(statement), keywords, ";");
      if (own) return;
      this.#text.appendLeft(this.#past(beforeParameters, start(declaration)), ` ${defaultName}`);
      this.#naming = `${variables.link}.nameDefault(${defaultName});`;
      return;
    }
    // As a property, a function or class that has no name is given "default".
    this.#text.update(start(statement), keywords, `;const{default:${defaultName}}={default:`);
    this.#text.appendLeft(end(statement) - Number(this.#text.original[end(statement) - 1] === ";"), "};");
  }

  #past(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    pattern.test(this.#text.original);
    return pattern.lastIndex;
  }
}

/** The variables that a declaration or a pattern binds. */
function namesIn(node: Node | null): string[] {
  switch (node?.type) {
    case "Identifier":
      return [node.name];
    case "VariableDeclaration":
      return node.declarations.flatMap(({ id }) => namesIn(id));
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return namesIn(node.id);
    case "ObjectPattern":
      return node.properties.flatMap(namesIn);
    case "ArrayPattern":
      return node.elements.flatMap(namesIn);
    case "Property":
      return namesIn(node.value);
    case "AssignmentPattern":
      return namesIn(node.left);
    case "RestElement":
      return namesIn(node.argument);
    default:
      return [];
  }
}
