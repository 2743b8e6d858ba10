import { filesOf, projects } from "./fixtures/vitest-projects.ts";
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

const rows = Object.entries(projects);
const parts = { configs: rows.slice(0, 5), APIs: rows.slice(5, 10), versions: rows.slice(10) };

for (const [subject, part] of Object.entries(parts)) {
  test(`Vitest gives its own verdicts: ${subject}`, async ({ page, open, tempFolder }) => {
    const files = part.flatMap(([, project], index) =>
      Object.entries(filesOf(project)).map(([path, text]) => [`p${index}/${path}`, text]),
    );
    const folder = await tempFolder(Object.fromEntries(files));
    await open();
    const call = await agentOn(page, folder);
    for (const [index, [name, { counts, errors = 0, says = [], notRun = [] }]] of part.entries()) {
      const { data, error } = await call("test", { path: `p${index}` });
      const report = `${name}\n${data?.text ?? error.message}\n${JSON.stringify(data?.notRun)}`;
      const [passed, failed, skipped] = counts;
      expect.soft(data, report).toMatchObject({ passed, failed: failed + errors, skipped });
      expect.soft(data?.notRun.map((row) => row.setting ?? row.file).sort(), report).toEqual(notRun.toSorted());
      for (const words of says) expect.soft(data?.text, name).toContain(words);
    }
  });
}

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
