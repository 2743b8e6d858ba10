// Programs that only choose the files and flags for `node --test`.
import { readFlags } from "../flags";
import type { NotRun } from "../runner";

type Options = Record<string, string | boolean | undefined>;

/** Turns `--starter=NAME` and the words after it into Node's own. Other arguments come back as they are. */
export function asNodeArgs(args: string[], hasTypeScript: boolean): { args: string[]; notRun: NotRun[] } {
  const [, starter] = /^--starter=(.*)/.exec(args[1] ?? "") ?? [];
  if (!starter) return { args, notRun: [] };
  const harmless = ["coverage", "typescript", "watch"];
  const { options, positionals, notRun } = readFlags(args.slice(2), {
    boolean: ["only", ...harmless],
    string: ["pattern", "timeout", "name"],
    harmless: [...harmless, "reporter", "concurrency", "coverageExclude"],
    alias:
      starter === "bnt"
        ? { t: "name" }
        : { t: "timeout", p: "pattern", o: "only", c: "concurrency", C: "coverage", r: "reporter", T: "typescript" },
  });
  const { only, pattern, timeout, name } = options as Options;
  const usual = starter === "bnt" ? "**/*.{test,spec}.{js,ts}" : "**/*.test.{js,mjs,cjs,ts,mts,cts}";
  if (starter === "borp" && hasTypeScript)
    notRun.push({ setting: "borp's tsc", reason: "It also checks types, which `check` does." });
  const flags = [
    only && "--test-only",
    timeout && `--test-timeout=${timeout}`,
    name && `--test-name-pattern=${name}`,
    hasTypeScript && "--import=tsx",
  ];
  const files = positionals.length > 0 ? positionals : [String(pattern ?? usual)];
  return { args: ["--test", ...flags.filter((flag) => typeof flag === "string"), ...files], notRun };
}
