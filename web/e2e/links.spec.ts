import { mkdir, symlink } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { expect, folderHandle, test } from "./harness/index.ts";

const store = "node_modules/.pnpm";
const lock = (count: string): string => `lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      count: {specifier: '*', version: ${count}}
      view: {specifier: '*', version: 1.0.0(count@1.0.0)}
      '@app/lib': {specifier: 'workspace:*', version: 'link:lib'}
      keys: {specifier: 'link:.ssh', version: 'link:.ssh'}
snapshots:
  count@1.0.0: {}
  count@2.0.0: {}
  view@1.0.0(count@1.0.0):
    dependencies: {count: 1.0.0}
`;

test("pnpm's and workspaces' links are read and built through", async ({ page, open, tempFolder, dist }) => {
  const folder = await tempFolder({
    "package.json": '{"dependencies": {"view": "*"}}',
    "node_modules/.bin/show": '#!/bin/sh\nbasedir=$(dirname "$0")',
    [`${store}/view@1.0.0_count@1.0.0/node_modules/view/package.json`]: '{"bin": {"show": "cli.js", "tell": "cli.js"}}',
    [`${store}/view@1.0.0_count@1.0.0/node_modules/view/cli.js`]: 'require("count"); console.log(process.argv[2]);',
    ".gitignore": "node_modules",
    [`${store}/lock.yaml`]: lock("1.0.0"),
    [`${store}/count@1.0.0/node_modules/count/index.js`]: "export const count = 1 === -0;",
    [`${store}/count@2.0.0/node_modules/count/index.js`]: "export const count = 2;",
    [`${store}/view@1.0.0_count@1.0.0/node_modules/view/index.js`]: 'export { count as seen } from "count";',
    "lib/index.js": 'export * from "count"; export const odd = (x) => x === -0;',
    ".ssh/config": "secret",
    "main.js": 'import { seen } from "view"; import { count } from "@app/lib"; console.log(seen, count);',
    "yarn/package.json": '{"workspaces": ["packages/*"]}',
    "yarn/packages/a/package.json": '{"name": "a"}',
    "yarn/packages/a/index.js": 'import "b";',
    "yarn/packages/b/package.json": '{"name": "b"}',
    "yarn/packages/b/index.js": "console.log('b');",
  });
  // The browser hides this one, which stands for them all.
  const link = join(folder, "node_modules/count");
  await mkdir(dirname(link), { recursive: true });
  await symlink(relative(dirname(link), join(folder, store, "count@1.0.0/node_modules/count")), link);
  await open();
  await page.evaluate(
    async (workspace) => {
      window.agent = await Tabkeel.create({ workspace, toolsets: ["files", "code"], mode: "act" });
    },
    await folderHandle(page, folder),
  );
  const call = (name, args) => page.evaluate(([name, args]) => agent.call(name, args), [name, args]);

  await call("search", { query: "count" });
  expect(dist.requests).not.toContain("/packages.js");

  const listed = await call("ls", { path: "node_modules" });
  expect(listed.data.entries.map(({ name }) => name)).toEqual([".bin", ".pnpm", "@app", "count", "view"]);
  expect((await call("read", { path: "node_modules/count/index.js" })).data.text).toContain("count = 1");
  expect((await call("read", { path: "node_modules/keys/config" })).error.code).toBe("denied");
  const written = await call("write", { path: "node_modules/@app/lib/new.js", content: "" });
  expect(written.error).toMatchObject({ code: "denied", message: expect.stringContaining("real path, lib/new.js") });

  const built = await call("build", { entry: "main.js" });
  expect(built.data).toMatchObject({ built: true, warnings: [{ file: "lib/index.js" }] });
  expect((await call("build", { entry: "yarn/packages/a/index.js" })).data).toMatchObject({ built: true });

  const code =
    'import * as a from "count"; import * as b from "@app/lib"; import { seen } from "view"; console.log(a.count, b.count, seen)';
  expect((await call("run_js", { code })).data.text).toBe("false false false\n");
  const command = (name) => call("run_js", { path: `node_modules/.bin/${name}`, args: [name] });
  for (const name of ["show", "tell"]) expect((await command(name)).data.text).toBe(`${name}\n`);
  expect((await command("none")).error.hint).toContain("Call install");

  await call("write", { path: `${store}/lock.yaml`, content: lock("2.0.0") });
  expect((await call("read", { path: "node_modules/count/index.js" })).data.text).toContain("count = 2");
});
