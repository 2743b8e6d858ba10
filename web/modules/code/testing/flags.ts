// A runner's command line.
import parse from "yargs-parser";
import type { NotRun } from "./runner";

/** Flags by their long names in camel case. */
export interface Flags {
  boolean?: string[];
  string?: string[];
  number?: string[];
  /** Each use adds one value. */
  array?: string[];
  /** Those that cannot change a result, as `reporter`. One that takes no value is in `boolean` too. */
  harmless?: string[];
  /** Short names: `{ t: "timeout" }`. */
  alias?: Record<string, string>;
}

export interface CommandLine {
  /** Only the flags that were given and are honoured. "--a.b=1" is `{ a: { b: 1 } }`. */
  options: Record<string, unknown>;
  positionals: string[];
  /** A row for each flag that `flags` does not list. */
  notRun: NotRun[];
}

export function readFlags(args: string[], flags: Flags): CommandLine {
  const { boolean = [], string = [], number = [], array = [], harmless = [], alias = {} } = flags;
  const known = [...boolean, ...string, ...number, ...array];
  const aliases: Record<string, string[]> = {};
  // A name among its own aliases would lose its place to the last of them.
  for (const name of known) aliases[name] = [dashed(name)].filter((other) => other !== name);
  for (const [short, name] of Object.entries(alias)) aliases[name] = [...(aliases[name] ?? []), short];
  const { _, ...given } = parse(args, {
    boolean,
    string: [...string, ...array],
    number,
    array,
    alias: aliases,
    configuration: { "greedy-arrays": false, "parse-positional-numbers": false, "strip-dashed": true },
  });
  // The parser's own stripping of aliases would take "testOnly" away with "test-only".
  const shortNames = Object.keys(alias).map((short) => parse.camelCase(short));
  const line: CommandLine = { options: {}, positionals: _.map(String), notRun: [] };
  for (const [name, value] of Object.entries(given)) {
    if (harmless.includes(name) || (!known.includes(name) && (Object.hasOwn(alias, name) || shortNames.includes(name))))
      continue;
    const last = Array.isArray(value) && !array.includes(name) ? value.at(-1) : value;
    if (known.includes(name)) line.options[name] = last;
    else line.notRun.push({ setting: `--${dashed(name)}`, reason: "This flag is not honoured here." });
  }
  return line;
}

function dashed(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
