// Babel's rule for what the factory of a `jest.mock` may take from outside itself.
import type { Reference, Scope, Variable } from "eslint-scope";
import { type Node, nameOf, start } from "./syntax";
import type { Fault } from "./unit";

export class Refusal extends Error {
  #at: number;

  constructor(node: Node, message: string) {
    super(message);
    this.#at = start(node);
  }

  faultIn(code: string): Fault {
    const lines = code.slice(0, this.#at).split("\n");
    return { message: this.message, line: lines.length, column: lines[lines.length - 1].length + 1 };
  }
}

export class Factories {
  #code: string;
  #globals: Set<string>;
  #scopes: Map<unknown, Scope> = new Map();
  #variables: Map<unknown, Variable | null> = new Map();

  constructor(code: string, top: Scope, globals: string[]) {
    this.#code = code;
    this.#globals = new Set(globals);
    const scopes = [top];
    for (const scope of scopes) {
      if (!this.#scopes.has(scope.block)) this.#scopes.set(scope.block, scope);
      for (const { identifier, resolved } of scope.references) this.#variables.set(identifier, resolved);
      for (const child of scope.childScopes) scopes.push(child);
    }
  }

  /** The declarations of the constants that it uses. Any other variable might not be set when it runs, and is refused. */
  constantsOf(factory: Node, isRunner: (identifier: Node) => boolean): Node[] {
    if (!factory.type.endsWith("FunctionExpression"))
      throw new Refusal(factory, "The second argument of jest.mock must be an inline function.");
    return (this.#scopes.get(factory)?.through ?? []).flatMap((reference) => {
      const identifier = reference.identifier as Node;
      if (isRunner(identifier) || this.#isAllowed(reference)) return [];
      const [definition] = reference.resolved?.defs ?? [];
      if (definition?.type === "Variable" && this.#isConstant(identifier) && this.#isPure(definition.node.init as Node))
        return definition.parent as Node;
      throw new Refusal(
        identifier,
        `The module factory of jest.mock() is not allowed to reference any out-of-scope variables. Invalid variable access: ${nameOf(identifier)}. A name that starts with "mock" is allowed.`,
      );
    });
  }

  #isAllowed({ identifier, resolved, writeExpr }: Reference): boolean {
    if (writeExpr || /^(mock|(__)?cov)/i.test(identifier.name)) return true;
    if (!resolved?.defs.length && this.#globals.has(identifier.name)) return true;
    // Babel looks before JSX and classes are compiled, so what esbuild wrote for them does not count.
    const at = start(identifier as Node);
    return (
      this.#code.endsWith("/* @__PURE__ */ ", at) ||
      /^(\w+\.)?Fragment\d*,/.test(this.#code.slice(at, at + 40)) ||
      (/^__[a-z]/.test(identifier.name) && Boolean(resolved))
    );
  }

  #isConstant(identifier: Node): boolean {
    return this.#variables.get(identifier)?.references.every((use) => use.init || !use.isWrite()) ?? false;
  }

  #isPure(node: Node | null | undefined): boolean {
    const all = (...nodes: (Node | null)[]): boolean => nodes.every((inner) => !inner || this.#isPure(inner));
    switch (node?.type) {
      case "Literal":
      case "ThisExpression":
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        return true;
      case "Identifier":
        return this.#isConstant(node);
      case "UnaryExpression":
        return all(node.argument);
      case "BinaryExpression":
      case "LogicalExpression":
        return all(node.left, node.right);
      case "TemplateLiteral":
        return all(...node.expressions);
      case "ArrayExpression":
        return node.elements.every((element) => all(element));
      case "ObjectExpression":
        return node.properties.every((property) => all(property));
      case "ClassExpression":
        return all(node.superClass, ...node.body.body);
      case "Property":
      case "MethodDefinition":
        return all(node.computed ? node.key : null, node.value);
      case "PropertyDefinition":
        return all(node.computed ? node.key : null, node.static ? node.value : null);
      case "MemberExpression":
        return !node.computed && nameOf(node.object) === "Symbol";
      case "CallExpression":
        return this.#code.startsWith("Symbol.for(", start(node)) && all(...node.arguments);
      default:
        return false;
    }
  }
}
