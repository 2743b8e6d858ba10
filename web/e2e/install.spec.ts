import type { Page } from "@playwright/test";
import { test as base, crash, expect, folderHandle, listen, readTree, secondTab } from "./harness/index.ts";
import { type Registry, startRegistry, tarball, tarFile } from "./harness/registry.ts";

const test = base.extend<{ registry: Registry }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  registry: async ({}, use) => {
    const registry = await startRegistry();
    await use(registry);
    await registry.close();
  },
});

/** Makes window.agent, which answers each question with window.verdict and keeps it in window.asked. */
async function start(page: Page, options: object) {
  await page.evaluate(async (options) => {
    await window.agent?.close();
    Object.assign(window, { asked: [], verdict: true, updates: [] });
    const approve = (request) => asked.push(request) && verdict;
    window.agent = await Tabkeel.create({ toolsets: ["files", "code"], mode: "act", approve, ...options });
    agent.on("tool_execution_update", ({ update }) => updates.push(update));
  }, options);
  const call = (name, args = {}) => page.evaluate(([name, args]) => agent.call(name, args), [name, args] as const);
  return {
    call,
    asked: () => page.evaluate(() => asked.splice(0)),
    staged: () => page.evaluate(async () => (await agent.changes.list()).map(({ path }) => path)),
    async version(folder: string) {
      const { data, error } = await call("read", { path: `${folder}/package.json` });
      return error?.code ?? /"version": ?"(.*?)"/.exec(data.text)[1];
    },
  };
}

test("React is installed after one approval, and is there offline after a reload", async ({
  page,
  open,
  registry,
  tempFolder,
  context,
}) => {
  await registry.publishOwn("react", "react-dom", "@types/react");
  const manifest = '{\r\n\t"name": "app",\r\n\t"files": ["a", "b"]\r\n}';
  const main = 'import { createRoot } from "react-dom/client"; createRoot(document.body);';
  const folder = await tempFolder({ "package.json": manifest, "main.js": main });
  await open();
  await context.addCookies([{ name: "login", value: "1", url: registry.url }]);
  const options = async () => ({ workspace: await folderHandle(page, folder), registry: registry.url });
  const { call, asked, staged, version } = await start(page, await options());

  await page.evaluate(() => Object.assign(window, { verdict: false }));
  expect((await call("install", { packages: ["react"] })).error.code).toBe("denied");
  expect(await asked()).toHaveLength(1);
  expect(registry.requests).toEqual([]);

  await page.evaluate(() => Object.assign(window, { verdict: true }));
  const { data } = await call("install", { packages: ["react-dom", "react"] });
  expect(data).toMatchObject({ total: 3, downloaded: 3 });
  expect(await asked()).toMatchObject([{ effect: "net", origin: registry.url, packages: ["react", "react-dom"] }]);
  expect(await page.evaluate(() => updates.at(-1))).toMatchObject({ progress: 3, total: 3 });
  expect((await call("install", { packages: ["@types/react"], dev: true })).data).toMatchObject({
    total: 5,
    downloaded: 2,
  });
  expect(await asked()).toMatchObject([{ packages: ["@types/react"] }]);
  expect(registry.requests.filter(({ headers }) => headers.cookie || headers.referer)).toEqual([]);

  expect(await staged()).toEqual(["package.json"]);
  const [react, types] = [await version("node_modules/react"), await version("node_modules/@types/react")];
  await page.evaluate(() => agent.changes.accept());
  const added = `,\r\n\t"dependencies": {\r\n\t\t"react": "^${react}",\r\n\t\t"react-dom": "^${react}"\r\n\t},\r\n\t"devDependencies": {\r\n\t\t"@types/react": "^${types}"\r\n\t}\r\n}`;
  expect(await readTree(folder)).toEqual({ "package.json": manifest.replace(/\r\n}$/, added), "main.js": main });

  await open();
  await start(page, await options());
  registry.requests.length = 0;
  expect((await call("build", { entry: "main.js" })).data).toMatchObject({ built: true });
  const ran = await call("run_js", { code: 'import React from "react"; console.log(React.version)' });
  expect(ran.data.text).toBe(`${react}\n`);
  expect((await call("install")).data).toMatchObject({ total: 5, downloaded: 0 });
  expect(registry.requests).toEqual([]);
  expect((await call("glob", { pattern: "*.js" })).data.total).toBe(1);
  expect((await call("write", { path: "node_modules/react/new.js", content: "" })).error.code).toBe("denied");

  expect((await page.evaluate(() => agent.storage.use())).packages).toBeGreaterThan(1e6);
  await page.evaluate(() => agent.storage.clear("packages"));
  expect((await page.evaluate(() => agent.storage.use())).packages).toBe(0);
  expect(await version("node_modules/react")).toBe("not_found");
});

test("versions are chosen as npm does, or as a lock file says", async ({ page, open, registry, site }) => {
  const publish = (name, version, more = {}, tag = "latest") => registry.publish({ name, version, ...more }, {}, tag);
  const old = await publish("a", "1.0.0");
  await publish("a", "1.1.0");
  await publish("a", "1.2.0", { deprecated: "Broken." });
  await publish("a", "2.0.0");
  await publish("a", "3.0.0-rc.1", {}, "next");
  const b = await publish("b", "1.0.0", {
    dependencies: { a: "^1" },
    optionalDependencies: { native: "1", gone: "1" },
  });
  await publish("native", "1.0.0", { os: ["linux"] });
  await publish("plugin", "1.0.0", {
    peerDependencies: { a: "^1", b: "*" },
    peerDependenciesMeta: { b: { optional: true } },
  });
  await publish("host", "1.0.0", { dependencies: { plugin: "1", a: "1.0.0" } });
  const json = JSON.stringify;
  const wantsB = json({ dependencies: { b: "^1" } });
  const locked = { b: "1.0.0", a: "1.0.0" };
  const cases: Record<string, [files: object, args: object, versions: object]> = {
    nested: [{}, { packages: ["a", "b"] }, { a: "2.0.0", "b/node_modules/a": "1.1.0", native: "not_found" }],
    tags: [{}, { packages: ["a@next", "old@npm:a@~1.0"] }, { a: "3.0.0-rc.1", old: "1.0.0" }],
    peers: [{}, { packages: ["plugin"] }, { a: "1.1.0", b: "not_found" }],
    "peers-apart": [
      {},
      { packages: ["host", "a"] },
      { "host/node_modules/plugin": "1.0.0", "host/node_modules/a": "1.0.0" },
    ],
    overrides: [
      { "package.json": json({ dependencies: { b: "1" }, overrides: { b: { a: "2" } } }) },
      {},
      { a: "2.0.0" },
    ],
    disk: [
      { "node_modules/a/package.json": '{"version":"9.0.0"}' },
      { packages: ["b"] },
      { a: "9.0.0", "b/node_modules/a": "1.1.0" },
    ],
    monorepo: [
      {
        "package.json": json({ workspaces: ["p"], dependencies: { a: "2" } }),
        "p/package.json": json({ name: "p", version: "5.0.0" }),
      },
      { packages: ["a@1"], path: "monorepo/p" },
      { a: "2.0.0", p: "5.0.0", "p/node_modules/a": "1.1.0" },
    ],
    npm: [
      {
        "package.json": wantsB,
        "package-lock.json": json({
          packages: {
            "": JSON.parse(wantsB),
            "node_modules/b": { version: "1.0.0", integrity: b.integrity, dependencies: { a: "^1" } },
            "node_modules/a": { version: "1.0.0", integrity: old.integrity, resolved: `${site.url}/elsewhere.tgz` },
          },
        }),
      },
      {},
      locked,
    ],
    pnpm: [
      {
        "package.json": wantsB,
        "pnpm-lock.yaml": `importers: {.: {dependencies: {b: {specifier: ^1, version: 1.0.0}}}}
packages: {a@1.0.0: {resolution: {integrity: ${old.integrity}}}, b@1.0.0: {resolution: {integrity: ${b.integrity}}}}
snapshots: {a@1.0.0: {}, b@1.0.0: {dependencies: {a: 1.0.0}}}`,
      },
      {},
      locked,
    ],
    yarn: [
      {
        "package.json": wantsB,
        "yarn.lock": `# v1\n\n"a@>= 1", a@^1:\n  version "1.0.0"\n  integrity ${old.integrity}\n\nb@^1:\n  version "1.0.0"\n  dependencies:\n    a "^1"\n`,
      },
      {},
      locked,
    ],
    berry: [
      {
        "package.json": wantsB,
        "yarn.lock":
          '__metadata: {version: 8}\n"a@npm:^1": {version: 1.0.0}\n"b@npm:^1": {version: 1.0.0, dependencies: {a: "npm:^1"}}',
      },
      {},
      locked,
    ],
  };
  await open();
  const { call, version } = await start(page, { registry: registry.url });
  for (const [path, [files, args, versions]] of Object.entries(cases)) {
    for (const [name, content] of Object.entries(files)) await call("write", { path: `${path}/${name}`, content });
    expect.soft(await call("install", { path, ...args }), path).toMatchObject({ ok: true });
    for (const [name, want] of Object.entries(versions)) {
      expect.soft(await version(`${path}/node_modules/${name}`), `${path}: ${name}`).toBe(want);
    }
  }
  expect((await call("read", { path: "tags/package.json" })).data.text).toContain('"old": "npm:a@~1.0"');
  expect(site.requests).not.toContain("/elsewhere.tgz");
});

test("a bad package or registry is refused, and nothing is staged", async ({ page, open, registry, site }) => {
  const packed = async (name, ...entries) => registry.publish({ name, version: "1.0.0" }, await tarball(entries));
  await packed("escapes", tarFile("package/../../main.js", ""));
  await packed("absolute", tarFile("/main.js", ""));
  await packed("links", { header: { name: "package/a", size: 0, type: "symlink", linkname: "../../.env" } });
  await packed("huge", tarFile("package/zeros", Buffer.alloc(257 << 20)));
  await registry.publish({ name: "junk", version: "1.0.0" }, Buffer.from("no tarball"));
  await registry.publish({ name: "swapped", version: "1.0.0", dist: { integrity: `sha512-${"A".repeat(86)}==` } });
  await registry.publish({ name: "unhashed", version: "1.0.0", dist: { integrity: undefined } });
  await registry.publish({ name: "needs-git", version: "1.0.0", dependencies: { a: "github:a/a" } });
  await registry.publish({ name: "fine", version: "1.0.0" });
  registry.route("/moved", (_, response) => response.writeHead(302, { Location: `${site.url}/moved` }).end());
  await open();
  const policy = [{ action: "deny", origin: site.url }];
  const { call, staged, version } = await start(page, { registry: registry.url, policy });
  const refusals = {
    escapes: /escapes its folder/,
    absolute: /escapes its folder/,
    links: /has a link/,
    huge: /over 256 MiB/,
    junk: /is damaged/,
    swapped: /integrity/,
    unhashed: /no hash/,
    "needs-git": /a@github:a\/a, which needs-git@1.0.0 needs, is not a package of the registry/,
    "git+https://example.com/a.git": /Git repositories, URLs/,
    "../outside": /not a package/,
    unknown: /no package named unknown/,
    "fine@2": /no version of fine for "2". The latest is 1.0.0/,
    moved: /redirects/,
  };
  for (const [spec, message] of Object.entries(refusals)) {
    expect.soft((await call("install", { packages: ["fine", spec] })).error?.message, spec).toMatch(message);
  }
  registry.cors = false;
  expect((await call("install", { packages: ["fine"] })).error.message).toContain("CORS");
  expect([await staged(), await version("node_modules/fine")]).toEqual([[], "not_found"]);
  expect(site.requests).not.toContain("/moved");

  registry.requests.length = 0;
  for (const options of [{ policy: [{ action: "deny", effect: "net" }] }, { mode: "plan" }]) {
    await start(page, { registry: registry.url, ...options });
    expect((await call("install", { packages: ["fine"] })).error.code).toBe("denied");
  }
  expect(registry.requests).toEqual([]);
});

test("an abort ends the requests, and two tabs install in turn", async ({ page, open, registry }) => {
  for (const name of ["a", "b"]) await registry.publish({ name, version: "1.0.0" });
  let [arrived, closed] = [false, false];
  registry.route("/slow", (_, response) => {
    arrived = true;
    response.on("close", () => {
      closed = true;
    });
  });
  await open();
  const first = await start(page, { registry: registry.url });
  const stop = await page.evaluateHandle(() => new AbortController());
  const slow = stop.evaluate(({ signal }) =>
    agent.call("install", { packages: ["slow"] }, { signal }).catch(() => ({ ok: false })),
  );
  await expect.poll(() => arrived).toBe(true);
  await stop.evaluate((controller) => controller.abort());
  expect(await slow).toMatchObject({ ok: false });
  await expect.poll(() => closed).toBe(true);

  const second = await start(await secondTab(page), { registry: registry.url });
  const results = await Promise.all([
    first.call("install", { packages: ["a"] }),
    second.call("install", { packages: ["b"] }),
  ]);
  expect(results).toMatchObject([{ ok: true }, { ok: true }]);
  expect([await first.version("node_modules/b"), await second.version("node_modules/a")]).toEqual(["1.0.0", "1.0.0"]);
});

test("an install survives a crash, and asks before it follows a redirect", async ({ page, open, registry }) => {
  const bytes = await tarball([tarFile("package/package.json", '{"version":"1.0.0"}')]);
  await registry.publish({ name: "far", version: "1.0.0" }, bytes);
  const path = "/far/-/far-1.0.0.tgz";
  registry.route(path, () => {});
  await open();
  const dying = await start(page, { registry: registry.url });
  dying.call("install", { packages: ["far"] }).catch(() => {});
  await expect.poll(() => registry.requests.at(-1)?.path).toBe(path);
  const { call, asked, staged, version } = await start(await crash(page), { registry: registry.url });
  expect([await staged(), await version("node_modules/far")]).toEqual([[], "not_found"]);

  const mirror = await listen((_, response) =>
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end(bytes),
  );
  registry.route(path, (_, response) => response.writeHead(302, { Location: mirror.url }).end());
  expect(await call("install", { packages: ["far"] })).toMatchObject({ ok: true });
  expect(await asked()).toMatchObject([{ packages: ["far"] }, { hidden: true }, { origin: mirror.url }]);
  expect(await version("node_modules/far")).toBe("1.0.0");
  await mirror.close();
});

test("the approval card names the packages", async ({ page, open, registry, model }) => {
  await registry.publishOwn("react");
  await open(
    `<tabkeel-agent api="openai-chat" base-url="${model.config.baseURL}" model="scripted" toolsets="files code" mode="act"></tabkeel-agent>`,
  );
  await page
    .locator("tabkeel-agent")
    .evaluate((element, registry) => Object.assign(element, { options: { registry } }), registry.url);
  model.reply({ calls: [{ name: "install", args: { packages: ["react@>=18"] } }] }, "Done.");
  await page.getByRole("textbox", { name: "Message" }).fill("Add React");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Installs 1 package" }).getByRole("listitem")).toHaveText([
    "react@>=18",
  ]);
  await expect(page.getByRole("region", { name: "Approval" }).getByText(registry.url)).toBeInViewport();
  await expect(page.getByText("What would be sent")).toHaveCount(0);
  await expect(page.locator(".tool-subject")).toHaveText("react@>=18");
  expect(registry.requests).toEqual([]);
  await page.getByRole("button", { name: "Allow", exact: true }).click();
  await expect(page.getByRole("log")).toContainText("Done.");
  expect(JSON.stringify(model.requests.at(-1).body.messages.at(-1))).toMatch(/react@\d/);
});
