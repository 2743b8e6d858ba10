import { spawnSync } from "node:child_process";
import { expect, test } from "./harness/index.ts";
import { agentOn } from "./harness/projects.ts";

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
