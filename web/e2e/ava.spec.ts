import { expect, test } from "./harness/index.ts";
import { agentOn, expectVerdicts, manifest, type Project } from "./harness/projects.ts";

const ava = `import test from "ava";\n`;
const fails = `${ava}test("fails", (t) => t.fail());`;
const esm = { type: "module" };

const projects: Record<string, Project> = {
  plain: {
    files: {
      ...manifest("ava", esm),
      "test.js": `${ava}test("differs", (t) => t.deepEqual({ a: 1 }, { a: 2 }));
test.beforeEach((t) => { t.context.one = 1 });
const sums = test.macro({ exec: (t, a, b) => t.is(a + t.context.one, b), title: (_, a) => "sums " + a });
test(sums, 1, 2);
test("rejects", (t) => t.throwsAsync(Promise.reject(new Error("no")), { message: "no" }));
test.failing("known", (t) => t.fail());
test("asserts nothing", () => {});
test("stalls", () => new Promise(() => {}));
test.skip("skipped", (t) => t.fail());
test.todo("later");`,
      "test/_support.js": fails,
      "test/fixtures/a.js": fails,
    },
    counts: [3, 3, 2],
    says: ["FAIL plain/test.js > differs\n  at plain/test.js:2:", "a: 2", "never resolved"],
  },
  configured: {
    files: {
      ...manifest("ava", esm),
      "ava.config.js": `export default { files: ["spec/*"], require: ["./first.js"], environmentVariables: { WHO: "me" }, shiny: 1 }`,
      "first.js": "globalThis.first = true",
      "spec/a.js": `${ava}test("set up", (t) => t.deepEqual([first, process.env.WHO, process.env.NODE_ENV], [true, "me", "test"]))`,
      "test.js": fails,
    },
    counts: [1, 0, 0],
    notRun: ["ava.shiny"],
  },
  stray: {
    files: {
      ...manifest("ava", esm),
      "test.js": `${ava}test("a", (t) => { t.pass(); Promise.reject(new Error("stray")) })`,
    },
    counts: [1, 1, 0],
    says: ["stray"],
  },
  empty: { files: { ...manifest("ava", esm), "test.js": ava }, counts: [0, 1, 0], says: ["no tests"] },
  name: {
    files: { ...manifest("ava", esm), "test.js": `${fails} test("passes", (t) => t.pass())` },
    name: "pass",
    counts: [1, 0, 0],
  },
};

test("AVA projects get AVA's verdict", async ({ page, open, tempFolder }) => {
  await open();
  await expectVerdicts(page, tempFolder, projects);
});

test("a new snapshot is staged and then compared, and in Plan mode is only reported", async ({
  page,
  open,
  tempFolder,
}) => {
  const folder = await tempFolder({
    ...manifest("ava", esm),
    "value.js": "export default 1",
    "test.js": `${ava}import value from "./value.js"; test("same", (t) => t.snapshot({ value }))`,
  });
  await open();
  const planning = await agentOn(page, folder, { mode: "plan" });
  expect((await planning("test", {})).data.text).toContain("were not written");
  expect((await planning("read", { path: "test.js.md" })).error.code).toBe("not_found");
  await page.evaluate(() => agent.close());

  const call = await agentOn(page, folder, { mode: "act" });
  expect((await call("test", {})).data.text).toContain("were staged");
  expect((await call("test", {})).data.text).toBe("1 passed, 0 failed, 0 skipped.");
  await call("read", { path: "value.js" });
  await call("edit", { path: "value.js", old_text: "1", new_text: "2" });
  const { failures } = (await call("test", {})).data;
  expect(failures).toMatchObject([{ file: "test.js", line: 2, name: "same" }]);
});
