// Projects that their own runner fails for a subtle reason, each beside a like one that it passes.
import { test } from "./harness/index.ts";
import { expectVerdicts, manifest, type Project } from "./harness/projects.ts";

const passes = `test("passes", () => {});`;
const fails = `test("fails", () => { throw new Error("wrong") });`;
const nodeTest = `import test from "node:test";\n${passes}\n`;
const vitest = `import { expect, test } from "vitest";\n`;
const esm = { type: "module" };
const twoFiles = (text: string): Record<string, string> => ({ "a.test.js": text, "b.test.js": text });
const vitestWith = (settings: string): Record<string, string> => ({
  ...manifest("vitest run", esm),
  "vitest.config.js": `export default { test: ${settings} }`,
});

const unerasable = {
  "an enum": "function f() { const enum A { x } }",
  "a namespace with values": "export namespace A.B { export const x = 1 }",
  "a parameter property": "class A { constructor(a: 1, /* b */\r\n private readonly é?: 1) {} }",
  "a type assertion in angle brackets": "const a = <string[]>[]",
};
const erasable = `declare enum A { x }
  declare namespace B { enum C { x } }
  namespace D { export type E = [a: 1, readonly string[]] }
  type F = { a: 1, readonly b: 2 }
  // enum G {}
  const text = \`
enum H { x } constructor(private x)\`, same = <T>(x: T) => x
  class I { private x = 1; constructor(list: readonly string[]) {} }`;
const typed = Object.fromEntries(
  [erasable, ...Object.values(unerasable)].map((code, index) => [`${index}.test.ts`, nodeTest + code]),
);

const underNode: Record<string, Project> = {
  stripped: { files: { ...manifest("node --test", esm), ...typed }, counts: [1, 4, 0], says: Object.keys(unerasable) },
  transformed: {
    files: {
      ...manifest("node --experimental-transform-types --test", esm),
      "a.test.ts": nodeTest + Object.values(unerasable).join("\n").replace("A.B", "N.B"),
      "b.test.ts": `${nodeTest}import "./c"`,
      "c.ts": "",
    },
    counts: [1, 1, 0],
  },
  ignored: {
    files: {
      ...manifest("mocha test/*.js"),
      ".gitignore": "b.js",
      "test/a.js": `it("a", () => {})`,
      "test/b.js": `it("b", () => b)`,
    },
    counts: [1, 1, 0],
  },
  exiting: {
    files: { ...manifest("mocha"), "test/a.js": `process.on("exit", () => unmet); it("a", () => {})` },
    counts: [1, 1, 0],
    notRun: ["exiting/test/a.js"],
  },
  overruled: {
    files: { ...manifest("mocha"), "test/a.js": `it("a", () => { process.exitCode = 1 })` },
    counts: [1, 0, 0],
  },
  babel: {
    files: {
      ...manifest("mocha -r @babel/register"),
      ".babelrc": `{ "presets": ["@babel/env"], "plugins": ["rewire"] }`,
      "test/a.js": `it("a", () => {})`,
    },
    counts: [1, 0, 0],
    notRun: ["Babel: rewire"],
  },
};

const outer = `const made = jest.fn(); jest.mock("fs", () => ({ f: () => made() })); ${passes}`;
const lateLog = `test("a", () => { setTimeout(() => console.log("late"), 100) })`;
const mapped = (version: string): Record<string, string> => ({
  ...manifest("jest --env=node", { devDependencies: { jest: version } }),
  "node_modules/p/package.json": `{ "exports": { "./x": "./lib/x.js" } }`,
  "node_modules/p/lib/x.js": "",
  "a.test.js": `require("p/x"); ${passes}`,
});

const underJest: Record<string, Project> = {
  factory: {
    files: {
      ...manifest("jest"),
      ".babelrc": `{ "presets": ["@babel/env", "@babel/react"] }`,
      "a.test.js": outer,
      "b.test.js": `const React = { createElement() {} }; jest.mock("fs", () => () => <><b>{process.pid}</b></>); ${passes}`,
    },
    counts: [1, 1, 0],
    says: ["a.test.js:1:", "Invalid variable access: made"],
  },
  typescript: {
    files: { ...manifest("jest", { jest: { preset: "ts-jest" } }), "a.test.ts": outer },
    counts: [1, 0, 0],
    notRun: ["ts-jest diagnostics"],
    says: ["Call check."],
  },
  before28: { files: mapped("27.5.1"), counts: [0, 1, 0] },
  since28: { files: mapped("28.0.0"), counts: [1, 0, 0] },
  built: {
    files: { ...manifest("jest"), ".gitignore": "dist", "a.test.js": passes, "dist/a.test.js": fails },
    counts: [1, 1, 0],
  },
  late: {
    files: {
      ...manifest("jest -i"),
      "a.test.js": lateLog,
      "b.test.js": `test("b", () => { setTimeout(() => require("fs"), 100) })`,
      "c.test.js": `test("c", () => { setTimeout(() => c, 100) })`,
    },
    counts: [3, 3, 0],
    says: ["Cannot log after", "torn down", "c is not defined"],
  },
  forced: { files: { ...manifest("jest --forceExit"), "a.test.js": lateLog }, counts: [1, 0, 0] },
  context: {
    files: {
      ...manifest("jest"),
      "a.test.js": `const read = () => require("fs").readFileSync("none");
        test("class", () => expect(read).toThrow(Error)); test("text", () => expect(read).toThrow("ENOENT"))`,
    },
    counts: [1, 1, 0],
  },
  teardown: {
    files: {
      ...manifest("jest --globalTeardown ./end.js"),
      "end.js": "module.exports = () => { process.exitCode = 1 }",
      "a.test.js": passes,
    },
    counts: [1, 1, 0],
    notRun: ["teardown/a.test.js"],
  },
  seeded: {
    files: {
      ...manifest("jest --globalSetup ./seed.js"),
      "seed.js": `require("fs"); module.exports = () => {}`,
      ...twoFiles(passes),
    },
    counts: [2, 0, 0],
    notRun: ["globalSetup"],
  },
};

const underVitest: Record<string, Project> = {
  shared: {
    files: { ...manifest("vitest run --no-isolate", esm), ...twoFiles(vitest + passes) },
    counts: [2, 0, 0],
    notRun: ["test.isolate"],
  },
  alone: { files: { ...vitestWith("{ isolate: false }"), "a.test.js": vitest + passes }, counts: [1, 0, 0] },
  seeded: {
    files: {
      ...vitestWith(`{ globalSetup: "seed.js" }`),
      "seed.js": `import "node:fs/promises"; export default () => {}`,
      ...twoFiles(vitest + passes),
    },
    counts: [2, 0, 0],
    notRun: ["globalSetup"],
  },
  globals: {
    files: {
      ...vitestWith(`{ globalSetup: "db.js" }`),
      "db.js": "export default () => { globalThis.db = {}; return () => db }",
      "a.test.js": `${vitest}test("db", () => db)`,
      "b.test.js": vitest + passes,
    },
    counts: [1, 1, 0],
  },
  unlisted: {
    files: { ...manifest("vitest run --dom", { devDependencies: { vitest: "4" } }), "a.test.js": vitest + passes },
    counts: [1, 0, 0],
    notRun: ["happy-dom"],
  },
};

for (const [runner, projects] of Object.entries({ Node: underNode, Jest: underJest, Vitest: underVitest }))
  test(`test is as strict as ${runner}, or says where it is not`, async ({ page, open, tempFolder }) => {
    await open();
    await expectVerdicts(page, tempFolder, projects);
  });
