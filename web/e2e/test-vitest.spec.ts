import { filesOf, projects, testingLibrary } from "./fixtures/vitest-projects.ts";
import { expect, test } from "./harness/index.ts";
import { agentOn, copyPackages, expectVerdicts } from "./harness/projects.ts";

const rows = Object.entries(projects).map(([name, project]) => {
  const [passed, failed, skipped] = project.counts;
  const counts = [passed, failed + (project.errors ?? 0), skipped];
  return [name.replace(/\W+/g, "-"), { ...project, files: filesOf(project), counts }];
});
const parts = { configs: rows.slice(0, 5), APIs: rows.slice(5, 10), versions: rows.slice(10) };

for (const [subject, part] of Object.entries(parts)) {
  test(`Vitest gives its own verdicts: ${subject}`, async ({ page, open, tempFolder }) => {
    await open();
    await expectVerdicts(page, tempFolder, Object.fromEntries(part));
  });
}

test("Vitest runs Testing Library on React, and cleans up between tests", async ({ page, open, tempFolder }) => {
  const folder = await tempFolder(filesOf(testingLibrary));
  const libraries = ["dom", "react", "user-event", "jest-dom"].map((name) => `@testing-library/${name}`);
  await copyPackages(folder, [...libraries, "react", "react-dom"]);
  await open();
  const { data } = await (await agentOn(page, folder))("test", {});
  expect([data.passed, data.failed, data.skipped, data.notRun], data.text).toEqual([...testingLibrary.counts, []]);
});

test("Vitest runs one test by name, and stages new snapshots", async ({ page, open, tempFolder }) => {
  const source = `import { describe, expect, test } from "vitest";
describe("cart", () => {
  test("total (net)", () => {
    expect({ sum: 3 }).toMatchSnapshot();
    expect(3 as number).toMatchInlineSnapshot();
  });
  test("other", () => expect(1).toBe(2));
});`;
  const folder = await tempFolder(filesOf({ files: { "a.test.ts": source } }));
  await open();
  const call = await agentOn(page, folder);
  const { data } = await call("test", { name: "cart > total (net)" });
  expect(data, data.text).toMatchObject({ passed: 1, failed: 0 });
  const read = async (path) => JSON.stringify((await call("read", { path })).data);
  expect(await read("__snapshots__/a.test.ts.snap")).toContain("exports[`cart > total (net) 1`]");
  expect(await read("a.test.ts")).toContain("expect(3 as number).toMatchInlineSnapshot(`3`);");
});
