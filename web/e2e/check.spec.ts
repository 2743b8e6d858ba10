import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, folderHandle, readTree, test, writeTree } from "./harness/index.ts";
import { tscErrors } from "./harness/tsc.ts";

const json = JSON.stringify;
const options = { strict: true, target: "es2022", module: "esnext", moduleResolution: "bundler", skipLibCheck: true };

async function start(page, open, folder) {
  await open();
  const root = await folderHandle(page, folder);
  await root.evaluate(async (workspace) => {
    window.agent = await Tabkeel.create({ workspace, toolsets: ["files", "code"], mode: "act" });
  });
  const call = (tool, args = {}) => page.evaluate(([tool, args]) => agent.call(tool, args), [tool, args]);
  const places = async (args) => (await call("check", args)).data.errors.map(({ file, code }) => `${file} ${code}`);
  return { call, places };
}

test("check gives tsc's errors, with references, and follows every kind of change", async ({
  page,
  open,
  tempFolder,
}) => {
  const files = {
    "tsconfig.json": `\ufeff{ // all\r\n"files": [], "references": [{ "path": "./app" }], }`,
    "base.json": json({ compilerOptions: { ...options, composite: true, lib: ["es2022", "dom"] } }),
    "lib/tsconfig.json": json({ extends: "../base.json", compilerOptions: { outDir: "out" } }),
    "lib/sum.ts": "export const sum = (a: number, b: number) => a + b;\n",
    "app/tsconfig.json": json({ extends: "../base.json", references: [{ path: "../lib" }] }),
    "app/main.ts": `\ufeffimport { sum } from "../lib/sum";\r\nimport { pad } from "pad";\r\n
      document.title = /* 😀 */ sum(1, "2");\r\nconst wide: { a: { b: number } } = pad();`,
    "node_modules/pad/package.json": json({ exports: { types: "./types/pad.d.ts" } }),
    "node_modules/pad/types/pad.d.ts": "export function pad(): { a: { b: string } };",
  };
  const folder = await tempFolder(files);
  const before = await readTree(folder);
  const { call, places } = await start(page, open, folder);
  const expected = tscErrors(await tempFolder(files), "-b");
  expect(expected).toHaveLength(3);
  expect((await call("check")).data).toMatchObject({ errors: expected, total: 3, files: 2 });
  expect(await page.evaluate(() => agent.changes.list())).toEqual([]);
  expect(await readTree(folder)).toEqual(before);

  await call("read", { path: "lib/sum.ts" });
  await call("write", { path: "lib/sum.ts", content: "export const sum = (a: number, b: string) => a + b + c;" });
  expect(await places()).toEqual(["app/main.ts 2322", "lib/sum.ts 2304"]);
  expect((await call("check", { path: "app/main.ts" })).data).toMatchObject({ total: 1, elsewhere: 1, files: 1 });

  await writeTree(folder, { "app/main.ts": 'export { late } from "./late";' });
  await expect.poll(places).toEqual(["app/main.ts 2307", "lib/sum.ts 2304"]);
  await call("write", { path: "app/late.ts", content: "export const late = (x) => x;" });
  expect(await places()).toEqual(["app/late.ts 7006", "lib/sum.ts 2304"]);
  await call("edit", { path: "base.json", old_text: '"strict":true', new_text: '"strict":false' });
  expect(await places()).toEqual(["lib/sum.ts 2304"]);

  // A syntax error hides the type errors, so it shows whatever the path.
  await call("write", { path: "app/broken.ts", content: "export const = 1;" });
  const { data } = await call("check", { path: "app/main.ts" });
  expect(data.errors[0].file).toBe("app/broken.ts");
  expect(data.hint).toContain("Types are not checked until");
});

test("check never calls clean what it did not check", async ({ page, open, tempFolder }) => {
  const wrong = 'export const n: number = "1";';
  const folder = await tempFolder({
    "loose/a.ts": wrong,
    "loose/b.js": '/** @type {number} */ export const n = "1";',
    "notes/a.md": "",
    "old/package.json": json({ devDependencies: { typescript: "^5.4.0" } }),
    "old/tsconfig.json": json({ compilerOptions: { baseUrl: ".", moduleResolution: "node", module: "commonjs" } }),
    "old/a.ts": `${wrong} export const same = (x) => x;`,
    "web/tsconfig.json": json({ compilerOptions: options, include: ["src"] }),
    "web/src/a.ts": `import App from "./App.vue"; import { x } from "absent"; export default [App, x];
      ${Array.from({ length: 60 }, (_, i) => `export const n${i}: number = "";`).join("\n")}`,
    "web/scripts/a.ts": wrong,
  });
  const { call, places } = await start(page, open, folder);
  expect(await places({ path: "loose" })).toEqual(["loose/a.ts 2322"]);
  expect(await places({ path: "loose/b.js" })).toEqual(["loose/b.js 2322"]);
  expect(await places({ path: "old" })).toEqual(["old/a.ts 2322"]);
  expect(await places({ path: "web/scripts/a.ts" })).toEqual(["web/scripts/a.ts 2322"]);
  for (const path of ["notes", "web/scripts"]) {
    expect((await call("check", { path })).error.message).toContain("Nothing was checked");
  }
  const { data } = await call("check");
  expect([data.total, data.errors.length]).toEqual([62, 50]);
  expect(data.hint).toMatch(/call install.*Vue and Svelte files were not checked/);
});

test("check runs the project's own compiler, and keeps to the path rules", async ({ page, open, tempFolder }) => {
  const folder = await tempFolder({
    "tsconfig.json": json({ compilerOptions: { ...options, lib: ["es5"], resolveJsonModule: true } }),
    "a.ts": 'import key from "./.aws/credentials.json";\nexport const n: number = key;\nown.toFixed();',
    ".aws/credentials.json": json({ hunter2: 1 }),
  });
  const lib = join(folder, "node_modules/typescript/lib");
  for (const name of ["typescript.js", "lib.es5.d.ts", "lib.decorators.d.ts"]) {
    await cp(`node_modules/typescript6/lib/${name}`, join(lib, name));
  }
  await writeTree(lib, {
    "../package.json": json({ version: "6.0.0" }),
    "lib.decorators.legacy.d.ts": "declare const own: string;",
  });
  await open();
  const root = await folderHandle(page, folder);
  const { data } = await root.evaluate(async (workspace) => {
    const policy = [{ path: ".aws/**", action: "deny" }];
    return (await Tabkeel.create({ workspace, toolsets: ["code"], policy })).call("check", {});
  });
  expect(data.errors.map(({ line, code }) => `${line} ${code}`)).toEqual(["1 2307", "3 2339"]);
  expect(json(data)).not.toContain("hunter2");
});
