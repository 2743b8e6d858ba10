// Parses JavaScript, and finds the few nodes that are rewritten.
import { type ESTree, isParseError, parse } from "meriyah";
import type { Fault, Unit } from "./unit";

export type Node = ESTree.Node;

export interface Tree {
  program: ESTree.Program;
  isModule: boolean;
}

export const start = (node: Node): number => node.start as number;
export const end = (node: Node): number => node.end as number;

export function parsed(code: string, kind: Unit["kind"]): Tree | Fault {
  if (kind === "either") {
    const script = parsed(code, "commonjs");
    if ("program" in script) return script;
    const module = parsed(code, "module");
    return "program" in module || (module.line - script.line || module.column - script.column) >= 0 ? module : script;
  }
  try {
    const program = parse(code, {
      sourceType: kind,
      ranges: true,
      webcompat: true,
      lexical: true,
      validateRegex: false,
    });
    return { program, isModule: kind === "module" };
  } catch (error) {
    if (!isParseError(error)) throw error;
    return { message: error.description, line: error.loc.start.line, column: error.loc.start.column + 1 };
  }
}

export interface Landmarks {
  dynamicImports: Node[];
  metas: Node[];
  globs: ESTree.CallExpression[];
  /** Identifiers, by where they start, that are called or are a shorthand property. */
  callees: Set<number>;
  shorthands: Set<number>;
  /** Each list of statements, outer ones first. */
  blocks: Node[][];
  awaits: boolean;
  /** The expressions whose value, or each of whose items, is waited for. */
  awaited: [Node, "value" | "each"][];
}

export function landmarksOf(program: ESTree.Program): Landmarks {
  const found: Landmarks = {
    dynamicImports: [],
    metas: [],
    globs: [],
    callees: new Set(),
    shorthands: new Set(),
    blocks: [],
    awaits: false,
    awaited: [],
  };
  const visit = (node: Node, owner?: Node): void => {
    note(node, found);
    found.awaits ||= !owner && awaits(node);
    if (node.type === "YieldExpression" && node.argument && (owner as ESTree.FunctionExpression).async)
      found.awaited.push([node.argument, node.delegate ? "each" : "value"]);
    const inner = node.type.includes("Function") ? node : owner;
    for (const child of childrenOf(node)) visit(child, inner);
  };
  visit(program);
  return found;
}

function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const value of Object.values(node)) {
    if (value?.type) children.push(value);
    else if (Array.isArray(value)) for (const item of value) if (item?.type) children.push(item);
  }
  return children;
}

function note(node: Node, found: Landmarks): void {
  switch (node.type) {
    case "ImportExpression":
      found.dynamicImports.push(node);
      break;
    case "AwaitExpression":
      found.awaited.push([node.argument, "value"]);
      break;
    case "ForOfStatement":
      if (node.await) found.awaited.push([node.right, "each"]);
      break;
    case "MetaProperty":
      if (node.meta.name === "import") found.metas.push(node);
      break;
    case "CallExpression":
      if (node.callee.type === "Identifier") found.callees.add(start(node.callee));
      else if (isGlob(node.callee)) found.globs.push(node);
      break;
    case "TaggedTemplateExpression":
      if (node.tag.type === "Identifier") found.callees.add(start(node.tag));
      break;
    case "Property":
      if (node.shorthand) found.shorthands.add(start(node));
      break;
    case "Program":
    case "BlockStatement":
    case "StaticBlock":
      found.blocks.push(node.body);
      break;
    case "SwitchCase":
      found.blocks.push(node.consequent);
  }
}

function isGlob(callee: Node): boolean {
  return (
    callee.type === "MemberExpression" && callee.object.type === "MetaProperty" && nameOf(callee.property) === "glob"
  );
}

function awaits(node: Node): boolean {
  if (node.type === "ForOfStatement") return node.await;
  return node.type === "AwaitExpression" || (node.type === "VariableDeclaration" && node.kind === "await using");
}

/** The value of an expression that is made of literals alone, or undefined. */
export function literalOf(node: Node | null | undefined): unknown {
  if (node?.type === "Literal") return node.value;
  if (node?.type === "TemplateLiteral") return node.expressions.length ? undefined : node.quasis[0].value.cooked;
  const whole = (values: unknown[]): boolean => !values.includes(undefined);
  if (node?.type === "ArrayExpression") return [node.elements.map(literalOf)].find(whole);
  if (node?.type !== "ObjectExpression") return undefined;
  const entries = node.properties.map((entry) =>
    entry.type === "Property" && !entry.computed ? [nameOf(entry.key), literalOf(entry.value)] : [undefined],
  );
  return entries.every(whole) ? Object.fromEntries(entries) : undefined;
}

/** The name that an identifier or a string stands for. */
export function nameOf(node: Node): string {
  return node.type === "Identifier" ? node.name : String(literalOf(node));
}
