import { spawnSync } from "node:child_process";
import { expect, folderHandle, test } from "./harness/index.ts";

/** Returns `call(name, args)` of an agent that works on folder. */
async function agentOn(page, folder) {
  await page.evaluate(
    async (workspace) => {
      window.agent = await Tabkeel.create({ workspace, toolsets: ["files", "code"] });
    },
    await folderHandle(page, folder),
  );
  return (name, args) => page.evaluate(([name, args]) => agent.call(name, args), [name, args]);
}

const header = `import test, { describe, it, before, after, beforeEach, afterEach, mock } from "node:test";
import assert from "node:assert";
import strict from "node:assert/strict";
const pause = (ms = 5) => new Promise((done) => setTimeout(done, ms));
`;

const pairs = [
  "NaN, NaN",
  "0, -0",
  "1, '1'",
  "[NaN], [NaN]",
  "{ a: undefined }, {}",
  "[1, , 3], [1, undefined, 3]",
  "new Map([[1, { a: 1 }]]), new Map([[1, { a: 1 }]])",
  "new Map([[1, 2]]), new Map([[1, 3]])",
  "new Map([[{}, 1], [2, 2]]), new Map([[2, 2], [{}, 1]])",
  "new Set([1, { a: 1 }]), new Set([{ a: 1 }, 1])",
  "new Set([1]), new Set(['1'])",
  "new Date(1), new Date(1)",
  "new Date(1), new Date(2)",
  "/a/g, /a/i",
  "new Error('a'), new Error('a')",
  "new Error('a'), new Error('b')",
  "new (class A {})(), {}",
  "Object.create(null), {}",
  "new Uint8Array([1]), new Uint8Array([2])",
  "new Uint8Array([1]).buffer, new Uint8Array([1]).buffer",
  "1n, 1n",
  "new URL('a:b'), new URL('a:b')",
];

/** Bodies of tests, which Node judges. */
const bodies = [
  ...pairs.flatMap((pair) =>
    ["equal", "deepEqual", "deepStrictEqual"].map((check) => `() => assert.${check}(${pair})`),
  ),
  "() => strict.deepEqual(new URL('a:b'), new URL('a:c'))",
  "() => strict.notDeepEqual(new URL('a:b'), new URL('a:c'))",
  "() => assert.deepEqual([new URL('a:b')], [new URL('a:c')])",
  "() => assert.deepEqual({ a: [1] }, { a: ['1'] })",
  "() => strict.equal(1, '1')",
  "() => strict(0)",
  "() => assert.match('abc', /d/)",
  "() => assert.throws(() => {})",
  "() => assert.throws(() => { throw new TypeError('x') }, { name: 'TypeError', message: /x/ })",
  "() => assert.throws(() => { throw new TypeError('x') }, RangeError)",
  "() => assert.rejects(async () => {})",
  "() => assert.rejects(Promise.reject(new Error('x')), /x/)",
  "() => { throw undefined }",
  "(t, done) => { setTimeout(done, 1) }",
  "(t, done) => { setTimeout(() => done(new Error('x')), 1) }",
  "(t, done) => { setTimeout(() => { assert.fail(); done() }, 1) }",
  "async (t, done) => { done() }",
  "{ timeout: 20 }, () => pause(200)",
  "{ skip: true }, () => assert.fail()",
  "{ todo: true }, () => assert.fail()",
  "(t) => { t.skip() }",
  "(t) => { t.after(() => assert.fail()) }",
  "async (t) => { await t.test('inner', () => assert.fail()) }",
  "async (t) => { let n = 0; t.beforeEach(() => n++); await t.test('a'); await t.test('b'); assert.equal(n, 2) }",
  "async () => { await pause(); await test('bare', () => {}) }",
  "(t) => { t.plan(2); t.assert.ok(1) }",
  "(t) => { t.plan(1); t.assert.equal(1, 1) }",
  "() => { const f = mock.fn((a) => a + 1); f(1); assert.deepEqual([f.mock.callCount(), f.mock.calls[0].result], [1, 2]) }",
  "(t) => { t.mock.method(Math, 'random', () => 4); assert.equal(Math.random(), 4) }",
  "() => assert.ok(Math.random() < 1)",
];

/** Whole files, which Node judges. */
const programs = [
  `const log = [];
   describe("s", async () => {
     before(() => log.push("b")); after(() => log.push("a")); beforeEach(() => log.push("e")); afterEach(() => log.push("f"));
     await pause();
     it("1", () => { log.push(1) });
     describe("t", () => { it("2", () => { log.push(2) }) });
   });
   test("order", () => assert.equal(log.join(""), "be1fe2fa"));`,
  `await test("a", () => {}); await test("b", () => {});`,
  `test.only("a", () => {}); test("b", () => assert.fail());`,
  `describe("s", () => { it("a", () => {}); throw new Error("x") });`,
  `describe("s", () => { before(() => assert.fail()); it("a", () => {}) });`,
  `describe("s", () => { after(() => assert.fail()); it("a", () => {}) });`,
  `test("a", () => { assert.rejects(pause()) });`,
  `test("a", () => { pause(100).then(() => assert.fail()) });`,
  `test("a", () => { setTimeout(() => assert.fail(), 50) });`,
  `test("a", { timeout: 30 }, () => new Promise(() => {}));`,
  `test("a", () => {}); throw new Error("x");`,
  `test("a", () => {}); setTimeout(() => test("b", () => pause(50).then(assert.fail)), 20);`,
];

test("node:test gives the verdicts of Node", async ({ page, open, tempFolder }) => {
  // In several files, since a report spells out only so many failures.
  const tests = bodies.map((body, index) => `test("case ${index}.", ${body});\n`);
  const tables = [0, 1, 2, 3].map((part) => tests.filter((_, index) => index % 4 === part).join(""));
  const files = Object.fromEntries([...tables, ...programs].map((text, index) => [`${index}.test.mjs`, header + text]));
  const folder = await tempFolder(files);
  await open();
  const call = await agentOn(page, folder);
  const named = (text, pattern) => [...text.matchAll(pattern)].map(([, index]) => bodies[index]);
  for (const [index, path] of Object.keys(files).entries()) {
    // Run directly, a file gets the same verdict without a second process.
    const node = spawnSync(process.execPath, ["--test-reporter=tap", path], {
      cwd: folder,
      encoding: "utf8",
    });
    const { data, error } = await call("test", { path });
    expect(error).toBeUndefined();
    expect.soft(data.failed === 0, `${files[path]}\n${data.text}`).toBe(node.status === 0);
    if (index >= tables.length) continue;
    const failures = named(node.stdout, /^not ok \d+ - case (\d+)\.$/gm);
    expect(failures.length).toBeGreaterThan(0);
    expect.soft(named(data.text, /^FAIL .* > case (\d+)\.$/gm)).toEqual(failures);
  }
});

const passing = `import { describe, it, expect, vi, beforeEach, afterAll } from "vitest";
describe("all", () => {
  let n = 0;
  beforeEach(() => { n++ });
  it.each([[1, 2], [2, 4]])("doubles %i", (a, b) => expect(a * 2).toBe(b));
  it("has hooks", () => expect(n).toBe(3));
  it("waits", async () => {
    expect.assertions(2);
    await expect(Promise.resolve(1)).resolves.toBe(1);
    await expect(Promise.reject(new Error("no"))).rejects.toThrow("no");
  });
  it("matches", () => {
    expect({ a: [1], b: "xy" }).toEqual({ a: expect.any(Array), b: expect.stringContaining("x") });
    expect(import.meta.env.MODE).toBe("test");
    expect(new Set([1])).not.toEqual(new Set([2]));
    expect(0.3).toEqual(expect.closeTo(0.1 + 0.2));
    expect.extend({ toBeOdd: (value) => ({ pass: value % 2 === 1, message: () => "even" }) });
    expect(1).toBeOdd();
  });
  it("spies", () => {
    const add = vi.fn((a) => a + 1);
    add(1);
    expect(add).toHaveBeenCalledWith(1);
    vi.spyOn(Math, "random").mockReturnValue(4);
    expect(Math.random()).toBe(4);
    vi.restoreAllMocks();
  });
  it.skip("skipped", () => expect(1).toBe(2));
  it.todo("later");
});`;

/** Files that must fail, and what the report must say. */
const failing = [
  [`it("a", () => expect(1).toMatchSnapshot())`, "toMatchSnapshot is not supported"],
  [`it("a", () => expect(1).toBeShiny())`, "toBeShiny"],
  [`vi.mock("./x"); it("a", () => {})`, "vi.mock is not supported"],
  [`it.fails("a", () => { vi.useFakeTimers() })`, "vi.useFakeTimers is not supported"],
  [`it("a", { retry: 2 }, () => {})`, 'The option "retry" is not supported'],
  [`import { test } from "node:test"; test("a", (t) => t.mock.timers.enable())`, "mock.timers.enable is not supported"],
  [`it("a", () => { expect(Promise.resolve(1)).resolves.toBe(2) })`, "expected 1 to be 2"],
  [`it("a", () => new Promise(() => {}), 20)`, "Timed out after 20 ms"],
  [`it("a", () => { expect.hasAssertions() })`, "0 were made"],
  [`import fs from "fs"; it("a", () => expect(() => fs.readFileSync("none")).toThrow())`, "lacks readFileSync"],
  [`it("a", () => { setTimeout(() => { throw new Error("too late") }, 20) })`, "too late"],
  [`export const nothing = 1`, "no tests"],
  [`it("a", () => {`, "Unexpected end of file"],
];

/** A CommonJS project as Notepad saves it. */
const windows = Object.fromEntries(
  Object.entries({
    "win/package.json": '{ "type": "commonjs" }',
    "win/rows.csv": "a\nb",
    "win/cli.js": `class Refusal extends Error { static of() { return new Refusal() } }
      module.exports = { Refusal, mode: () => process.env.NODE_ENV };
      if (require.main === module) console.log("started");`,
    "win/cli.test.js": `const { test } = require("node:test");
const assert = require("node:assert/strict");
const { Refusal, mode } = require("./cli");
test("names", () => assert.equal(Refusal.of().constructor.name, "Refusal"));
test("env", () => { process.env.NODE_ENV = "production"; assert.equal(mode(), "production") });
test("reads", async () => assert.match(await require("fs/promises").readFile(__dirname + "/rows.csv", "utf8"), /a\\r\\nb/));
test("fails", () => {
  assert.deepEqual(new Map([["a", 1]]), new Map([["a", 2]]));
});`,
  }).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]),
);

test("Vitest and CommonJS files run on the staged files, and what is lacking fails by name", async ({
  page,
  open,
  tempFolder,
}) => {
  const folder = await tempFolder({
    "src/all.spec.ts": passing,
    "src/only.test.js": `it("a", () => expect(1).toBe(2)); describe.only("s", () => { test("b", () => {}) })`,
    "src/sum.ts": "export const sum = (a: number, b: number) => ({ total: a - b });\n",
    "src/sum.test.ts": `import { sum } from "./sum";\ntest("adds", () => {\n  console.log("adding");\n  expect(sum(2, 1)).toEqual({ total: 3 });\n});`,
    "src/node_modules/a/a.test.js": "throw 1",
    ...windows,
    "docs/api.spec.md": "Not a test.",
    ...Object.fromEntries(failing.map(([text], index) => [`bad/${index}.test.js`, text])),
  });
  await open();
  const call = await agentOn(page, folder);

  const first = (await call("test", { path: "src" })).data;
  expect(first, first.text).toMatchObject({ passed: 7, failed: 1, skipped: 3 });
  for (const part of [
    "FAIL src/sum.test.ts > adds",
    "src/sum.test.ts:4:",
    '-   "total": 3',
    '+   "total": 1',
    "adding",
  ]) {
    expect(first.text).toContain(part);
  }
  await call("read", { path: "src/sum.ts" });
  await call("edit", { path: "src/sum.ts", old_text: "a - b", new_text: "a + b" });
  expect((await call("test", { path: "src/sum.test.ts" })).data).toMatchObject({ passed: 1, failed: 0 });

  const win = (await call("test", { path: "win" })).data;
  expect.soft(win, win.text).toMatchObject({ passed: 3, failed: 1 });
  expect.soft(win.text).toContain("FAIL win/cli.test.js > fails\n  at win/cli.test.js:8:10\n");
  expect.soft(win.text).toContain('+   "a" => 1');
  expect.soft(win.text).not.toContain("started");
  expect.soft((await call("run_js", { path: "win/cli.js" })).data).toEqual({ text: "started\n" });

  const bad = (await call("test", { path: "bad" })).data;
  expect(bad.failed, bad.text).toBe(failing.length);
  for (const [, message] of failing) expect.soft(bad.text).toContain(message);
  expect((await call("test", { path: "docs" })).error.code).toBe("not_found");
});
