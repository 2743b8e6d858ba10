// Reads one script of a package.json as the commands that a shell would run.
import { type Command, type CommandArgument, parse, type SyntaxNode, type Word, type WordPart } from "unbash";

export interface ShellWord {
  value: string;
  /** It has a wildcard outside quotes, which the shell expands. */
  glob: boolean;
}

export interface ShellCommand {
  /** As the script has it. */
  text: string;
  /** Undefined if only a shell can tell what it does. */
  words?: ShellWord[];
  env: Record<string, string>;
  /** It only takes the output of the one before, or only runs if that fails. */
  follows?: "pipe" | "failure";
}

type Env = Record<string, string>;

/** Variables that `env` lacks are unset, as in a fresh shell. */
export function commandsOf(script: string, env: Env): ShellCommand[] {
  const tree = parse(script);
  if (tree.errors?.length) return [{ text: script, env }];
  const exported = { ...env };
  const walk = (node: SyntaxNode, follows?: ShellCommand["follows"]): ShellCommand[] => {
    const text = script.slice(node.pos, node.end);
    switch (node.type) {
      case "Script":
      case "CompoundList":
        return node.commands.flatMap((inner) => walk(inner, follows));
      case "Statement":
      case "Redirected":
        return walk(node.command, follows);
      case "AndOr":
        return node.commands.flatMap((inner, at) => walk(inner, node.operators[at - 1] === "||" ? "failure" : follows));
      case "Pipeline":
        if (node.prefixes.some(({ type }) => type === "Negation")) break;
        return node.commands.flatMap((inner, at) => walk(inner, at ? "pipe" : follows));
      case "BraceGroup":
        return walk(node.body, follows);
      case "Subshell": {
        // The closing `cd -` undoes a change of folder, which ends with the subshell.
        const inner = walk(node.body, follows);
        const moves = inner.filter(({ words }) => words?.[0]?.value === "cd");
        return [...inner, ...moves.map(() => ({ text, env, words: ["cd", "-"].map(literal) }))];
      }
      case "Command":
        return simple(node, text, exported).map((command) => ({ ...command, follows }));
    }
    return [{ text, env, follows }];
  };
  return walk(tree);
}

export function literal(value: string): ShellWord {
  return { value, glob: false };
}

function simple(command: Command, text: string, exported: Env): ShellCommand[] {
  const exports = command.name?.value === "export";
  const env = exports || !command.name ? exported : { ...exported };
  for (const part of exports ? command.args : command.prefix) {
    if (part.type !== "Assignment") continue;
    const value = part.value.type === "Word" ? expand(part.value, env) : undefined;
    if (value === undefined) return [{ text, env }];
    env[part.name] = value;
  }
  if (exports || !command.name) return [];
  const words: ShellWord[] = [];
  for (const word of [command.name, ...command.args] as CommandArgument[]) {
    const value = word.type === "Word" ? expand(word, exported) : word.text;
    if (value === undefined) return [{ text, env }];
    const parts = (word.type === "Word" && word.parts) || [];
    const glob = parts.some(({ type }) => ["Glob", "ExtendedGlob", "BraceExpansion"].includes(type));
    const bare = parts.length === 1 && /Expansion$/.test(parts[0]?.type ?? "") && !glob;
    words.push(...(bare ? value.split(/\s+/).filter(Boolean).map(literal) : [{ value, glob }]));
  }
  return [{ text, words, env }];
}

function expand(word: Word, env: Env): string | undefined {
  const variable = (name: string): string => (Object.hasOwn(env, name) ? (env[name] ?? "") : "");
  const joined = (parts: readonly WordPart[]): string | undefined => {
    const values = parts.map(value);
    return values.includes(undefined) ? undefined : values.join("");
  };
  const value = (part: WordPart): string | undefined => {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return part.value;
      case "Glob":
      case "ExtendedGlob":
      case "BraceExpansion":
        return part.text;
      case "DoubleQuoted":
        return joined(part.parts);
      case "SimpleExpansion":
        return variable(part.text.slice(1));
      case "ParameterExpansion":
        if (part.prefix || part.index) return undefined;
        if (!part.operation) return variable(part.parameter);
        if (part.operation.type !== "Default" || !part.operation.operator.endsWith("-")) return undefined;
        return variable(part.parameter) || expand(part.operation.operand, env);
    }
    return undefined;
  };
  return word.parts ? joined(word.parts) : word.value;
}
