// Lifts a runner's mock calls above the imports that they are to affect.
import type { Scope } from "eslint-scope";
import type MagicString from "magic-string";
import type { ESTree } from "meriyah";
import { Factories } from "./factories";
import { end, type Landmarks, type Node, nameOf, start } from "./syntax";
import type { Unit } from "./unit";

type Hoist = NonNullable<Unit["hoist"]>;

const isDirective = (statement: Node): boolean => Boolean((statement as { directive?: string }).directive);

/** A file from esbuild opens with variables such as `__name`, which a factory may use. */
function isEsbuildsOwn(statement: Node): boolean {
  return (
    statement.type === "VariableDeclaration" &&
    statement.kind === "var" &&
    /^__[a-z]/.test(nameOf(statement.declarations[0].id))
  );
}

export class Hoister {
  #hoist: Hoist;
  #text: MagicString;
  #top: Scope;
  /** Where the runner's object is named. */
  #objects: Set<number>;
  /** The `import()`s that only name the module to mock. */
  unwrapped: Set<Node> = new Set();

  constructor(hoist: Hoist, text: MagicString, top: Scope) {
    this.#hoist = hoist;
    this.#text = text;
    this.#top = top;
    const imported = top.variables.filter(({ defs: [def] }) => {
      if (def?.type !== "ImportBinding" || def.node.type !== "ImportSpecifier") return false;
      return (
        hoist.from.includes(String(def.parent.source.value)) &&
        hoist.objects.includes(nameOf(def.node.imported as Node))
      );
    });
    const global = top.through.filter(({ identifier }) => hoist.objects.includes(identifier.name));
    const references = [...global, ...imported.flatMap((variable) => variable.references)];
    this.#objects = new Set(references.map(({ identifier }) => start(identifier as Node)));
  }

  /** Moves the statements, and gives the first one of the file that is not lifted. */
  lift({ blocks: [file, ...inner] }: Landmarks): Node | undefined {
    const isLifted = (statement: Node): boolean => this.#isLifted(statement);
    const opening = file.findIndex((statement) => !isEsbuildsOwn(statement) && !isDirective(statement));
    const lifted = file.filter((statement, index) => (index < opening ? !isDirective(statement) : isLifted(statement)));
    if (this.#hoist.to === "block") {
      const calls = inner.map((block) => block.filter(isLifted));
      const constants = this.#constantsOf([...lifted, ...calls.flat()]);
      // Of several in one statement, another might need what has not run yet.
      const constantsIn = (block: Node[]): Node[] =>
        block.filter((own) => constants.has(own) && (own as ESTree.VariableDeclaration).declarations.length === 1);
      for (const [index, block] of inner.entries()) this.#move([...constantsIn(block), ...calls[index]], block);
      return this.#move([...constantsIn(file), ...lifted], file);
    }
    const calls = inner.flat().filter((statement) => statement.type === "ExpressionStatement" && isLifted(statement));
    const outermost: Node[] = [];
    for (const statement of [...lifted, ...calls].sort((a, b) => start(a) - start(b)))
      if (start(statement) >= (outermost.at(-1)?.end ?? 0)) outermost.push(statement);
    return this.#move(outermost, file);
  }

  #move(statements: Node[], block: Node[]): Node | undefined {
    const lifted = new Set(statements);
    const first = block.find((statement) => !lifted.has(statement) && !isDirective(statement));
    for (const statement of statements) {
      this.#text.appendLeft(end(statement), ";");
      if (first && start(statement) > start(first))
        this.#text.appendLeft(start(statement), ";").move(start(statement), end(statement), start(first));
    }
    return first;
  }

  #isLifted(statement: Node): boolean {
    const { calls, values = [] } = this.#hoist;
    const awaited = (node: Node | null): Node | null => (node?.type === "AwaitExpression" ? node.argument : node);
    if (statement.type === "ExportNamedDeclaration" && statement.declaration)
      return this.#isLifted(statement.declaration);
    if (statement.type === "VariableDeclaration")
      return statement.declarations.some(({ init }) => this.#isCall(awaited(init), values));
    if (statement.type !== "ExpressionStatement") return false;
    const call = awaited(statement.expression);
    if (!this.#isCall(call, calls)) return this.#isCall(call, values);
    this.#unwrap(call.arguments[0]);
    return true;
  }

  /** Jest's calls may be chained. */
  #isCall(node: Node | null, methods: string[]): node is ESTree.CallExpression {
    if (node?.type !== "CallExpression" || node.callee.type !== "MemberExpression") return false;
    const { object, property } = node.callee;
    if (!methods.includes(nameOf(property))) return false;
    return object.type === "Identifier" ? this.#objects.has(start(object)) : this.#isCall(object, methods);
  }

  #unwrap(argument: Node | undefined): void {
    const inner = argument?.type === "AwaitExpression" ? argument.argument : argument;
    if (!argument || inner?.type !== "ImportExpression") return;
    this.unwrapped.add(inner);
    this.#text.remove(start(argument), start(inner) + "import".length);
  }

  /** The declarations that Babel lifts for the factories of these calls. */
  #constantsOf(statements: Node[]): Set<Node> {
    const { factoryGlobals, calls } = this.#hoist;
    const factories = factoryGlobals && new Factories(this.#text.original, this.#top, factoryGlobals);
    const constants = new Set<Node>();
    for (const statement of statements) {
      let call = statement.type === "ExpressionStatement" ? (statement.expression as Node) : null;
      while (factories && this.#isCall(call, calls)) {
        const [, factory] = call.arguments;
        const used = factory ? factories.constantsOf(factory, (name) => this.#objects.has(start(name))) : [];
        for (const declaration of used) constants.add(declaration);
        call = (call.callee as ESTree.MemberExpression).object;
      }
    }
    return constants;
  }
}
