import { expect, test } from "@playwright/test";
import { type Flags, readFlags } from "./flags.ts";

const flags: Flags = {
  boolean: ["checkLeaks", "bail", "color"],
  string: ["ui", "testNamePattern"],
  number: ["testTimeout"],
  array: ["require", "loader", "envFile"],
  harmless: ["reporter", "color", "maxWorkers"],
  alias: { b: "bail", t: "testNamePattern", r: "require", R: "reporter", "experimental-loader": "loader" },
};

test("a flag is read under each of its spellings, or else is named", () => {
  const cases: [string, object, string[]?, string[]?][] = [
    ["--check-leaks a.js", { checkLeaks: true }, ["a.js"]],
    ["--checkLeaks --no-bail", { checkLeaks: true, bail: false }],
    ["--no-check-leaks -b", { checkLeaks: false, bail: true }],
    ["-t 1 --test-timeout=5", { testNamePattern: "1", testTimeout: 5 }],
    ["--test-name-pattern a --ui b --ui c", { testNamePattern: "a", ui: "c" }],
    ["-r a --require b 3", { require: ["a", "b"] }, ["3"]],
    ["--experimental-loader a --env-file b", { loader: ["a"], envFile: ["b"] }],
    ["-R dot --max-workers 2 --color a.js", {}, ["a.js"]],
    ["--very-shiny", {}, [], ["--very-shiny"]],
  ];
  for (const [line, options, positionals = [], unknown = []] of cases) {
    const notRun = unknown.map((setting) => ({ setting, reason: expect.any(String) }));
    expect.soft(readFlags(line.split(" "), flags), line).toEqual({ options, positionals, notRun });
  }
});
