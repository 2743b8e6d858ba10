import { test } from "./harness/index.ts";
import { expectVerdicts, manifest, type Project } from "./harness/projects.ts";

const assert = `const assert = require("assert");\n`;
const passes = `it("passes", () => {});`;
const fails = `it("fails", () => { throw new Error("wrong") });`;

const projects: Record<string, Project> = {
  plain: {
    files: {
      ...manifest("mocha"),
      "test/a.js": `${assert}globalThis.shared = 1;
describe("sum", () => {
  it("adds", () => assert.equal(1 + 1, 3));
  it("calls back", (done) => { setTimeout(() => done(new Error("late")), 20) });
  it("throws later", (done) => { setTimeout(() => { throw new Error("stray") }) });
  it("waits", function () { this.timeout(20); return new Promise(() => {}) });
  it("pends");
  it("skips", function () { this.skip() });
});
describe("empty", () => {});`,
      "test/b.mjs": `import { it } from "mocha"; it("shares", () => { if (!globalThis.shared) throw 1 });`,
      "test/deep/c.js": fails,
    },
    counts: [1, 4, 2],
    says: ["FAIL plain/test/a.js > sum > adds\n  at plain/test/a.js:4:", "late", "stray", "Timeout of 20ms"],
  },
  configured: {
    files: {
      ...manifest("mocha --recursive -R dot", { mocha: { ignore: "spec/old.js", ui: "bdd" } }),
      ".mocharc.yml": "spec: spec\nui: tdd\nrequire: [hooks.js]\nfile: first.js\n",
      "hooks.js": `exports.mochaGlobalSetup = () => { globalThis.log = ["global"] };
        exports.mochaHooks = { beforeEach() { log.push("each") } };`,
      "first.js": `suiteSetup(() => { log.push("first") })`,
      "spec/deep/a.js": `${assert}test("order", () => assert.equal(log.join(), "global,first,each"))`,
      "spec/old.js": "throw 1",
    },
    counts: [1, 0, 0],
  },
  typed: {
    files: {
      ...manifest("mocha 'src/**/*.spec.ts'"),
      ".mocharc.jsonc": `{ /* types */ "require": "tsx", "grep": "kept" }`,
      "src/a/a.spec.ts": `import { One } from "../one"; it("kept", () => { if (One.a) throw 1 }); ${fails}`,
      "src/one.ts": "export enum One { a }",
    },
    counts: [1, 0, 0],
  },
  leaks: {
    files: { ...manifest("mocha --check-leaks"), "test/a.js": `it("leaks", () => { leaked = 1 })` },
    counts: [1, 1, 0],
    says: ["leaked"],
  },
  bail: { files: { ...manifest("mocha -b"), "test/a.js": fails + passes }, counts: [0, 1, 0], notRun: ["bail"] },
  only: {
    files: { ...manifest("mocha"), "test/a.js": `it.only("a", () => {});${fails}` },
    counts: [1, 0, 0],
    notRun: [".only"],
  },
  name: {
    files: { ...manifest("mocha"), "test/a.js": `describe("s (1)", () => { ${passes} ${fails} })` },
    name: "s (1) > passes",
    counts: [1, 0, 0],
  },
  exits: {
    files: { ...manifest("mocha"), "test/a.js": `${passes} it("exits", () => process.exit(0))`, "test/b.js": passes },
    counts: [1, 1, 0],
    notRun: ["exits/test/a.js", "exits/test/b.js"],
    says: ["FAIL exits/test/a.js > exits"],
  },
  limit: {
    files: {
      ...manifest("mocha"),
      "test/a.js": `${assert}it("spawns", () => assert.throws(() => require("child_process").execSync("false")))`,
    },
    counts: [0, 1, 0],
    notRun: ["limit/test/a.js"],
    says: ["Not every failure is the code's"],
  },
};

test("Mocha projects get Mocha's verdict", async ({ page, open, tempFolder }) => {
  await open();
  await expectVerdicts(page, tempFolder, projects);
});
