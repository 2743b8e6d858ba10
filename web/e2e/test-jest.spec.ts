import { filesOf, type Project, projects, testingLibrary } from "./fixtures/jest-projects.ts";
import { expect, folderHandle, test } from "./harness/index.ts";
import { copyPackages } from "./harness/projects.ts";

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

function check(name: string, { counts, errors = 0, says = [], notRun = [] }: Project, { data, error }): void {
  const report = `${name}\n${data?.text ?? error.message}`;
  const [passed, failed, skipped] = counts;
  expect.soft(data, report).toMatchObject({ passed, failed: failed + errors, skipped });
  expect.soft(data?.notRun.map((row) => row.setting ?? row.file).sort(), report).toEqual(notRun);
  for (const words of says) expect.soft(data?.text, name).toContain(words);
}

const rows = Object.entries(projects);
const parts = { APIs: rows.slice(0, 3), mocks: rows.slice(3, 5), configs: rows.slice(5, 8), versions: rows.slice(8) };

for (const [subject, part] of Object.entries(parts)) {
  test(`Jest gives its own verdicts: ${subject}`, async ({ page, open, tempFolder }) => {
    const files = part.flatMap(([, project], index) =>
      Object.entries(filesOf(project)).map(([path, text]) => [`p${index}/${path}`, text]),
    );
    const folder = await tempFolder(Object.fromEntries(files));
    await open();
    const call = await agentOn(page, folder);
    for (const [index, [name, project]] of part.entries())
      check(name, project, await call("test", { path: `p${index}` }));
  });
}

test("Jest runs Testing Library on React", async ({ page, open, tempFolder }) => {
  const folder = await tempFolder(filesOf(testingLibrary));
  const libraries = ["dom", "react", "user-event", "jest-dom"].map((name) => `@testing-library/${name}`);
  await copyPackages(folder, [...libraries, "react", "react-dom"]);
  await open();
  const call = await agentOn(page, folder);
  check("Testing Library", testingLibrary, await call("test", {}));
});

test("Jest runs one test by name, stages new snapshots and names what it leaves out", async ({
  page,
  open,
  tempFolder,
}) => {
  const files = {
    ".babelrc": `{ "plugins": ["macros"] }`,
    "jest.config.ts": `const resolver: string = "./resolver.js"; export default { resolver };`,
    "a.test.js": `describe("cart", () => {
  test("total (net)", () => {
    expect({ sum: 3 }).toMatchSnapshot();
    expect(3).toMatchInlineSnapshot();
  });
  test("other", () => expect(1).toBe(2));
});`,
  };
  const folder = await tempFolder(filesOf({ jest: 28, script: "TZ=Pacific/Chatham jest", files }));
  await open();
  const call = await agentOn(page, folder);
  const notRun = ["Babel: macros", "TZ", "resolver", "toMatchInlineSnapshot"];
  check("by name", { files, counts: [1, 0, 0], notRun }, await call("test", { name: "cart > total (net)" }));
  const { text } = (await call("read", { path: "__snapshots__/a.test.js.snap" })).data;
  for (const words of ["goo.gl/fbAQLP", "exports[`cart total (net) 1`]", "Object {"]) expect(text).toContain(words);
});
