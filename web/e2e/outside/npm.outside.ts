// Installs the product as a stranger would, outside the checkout. Needs `make build`.
import { createHash } from "node:crypto";
import { mkdtemp, readFile, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { publint } from "publint";
import { build, createServer } from "vite";
import { checkout, sample } from "../docs/samples.ts";
import { expect, folderHandle, readTree, test, writeTree } from "../harness/index.ts";
import { run, serving } from "../harness/programs.ts";
import { distFolder, startSite } from "../harness/servers.ts";

const app = {
  "package.json": '{ "name": "app", "private": true, "type": "module" }',
  "index.html": '<!doctype html><title>App</title><script type="module" src="/main.ts"></script>',
  "main.ts": `import { type Agent, type CreateOptions, create } from "tabkeel";
    const start = (options: CreateOptions): Promise<Agent> => create(options);
    Object.assign(window, { start });
    document.body.append(document.createElement("tabkeel-agent"));`,
  "vite.config.ts": sample("docs/embedding.md tabkeel/vite").code,
  "mistakes.ts": `import { create } from "tabkeel";
    // @ts-expect-error
    await create({ mode: "fly" });
    // @ts-expect-error
    (await (await create()).changes.accept()).applied satisfies number;
    document.querySelector("tabkeel-agent")?.options?.mode;`,
  "tsconfig.json": JSON.stringify({
    compilerOptions: { strict: true, noEmit: true, target: "esnext", module: "nodenext", types: [] },
  }),
};

/** Has the scripted model edit a real folder, and accepts. The page offers `start` or the global. */
async function mainJob({ page, model, tempFolder }, url) {
  const folder = await tempFolder({ "a.txt": "one\r\ntwo\r\n" });
  const edit = { name: "edit", args: { path: "a.txt", old_text: "two", new_text: "three" } };
  model.reply({ calls: [{ name: "read", args: { path: "a.txt" } }] }, { calls: [edit] }, "Done.");
  await page.goto(url);
  await expect(page.locator("tabkeel-agent").getByRole("textbox").first()).toBeVisible();
  const result = await page.evaluate(
    async ([workspace, model]) => {
      window.agent = await (window.start ?? Tabkeel.create)({ workspace, model });
      return agent.prompt("Change it.");
    },
    [await folderHandle(page, folder), model.config],
  );
  expect(result).toMatchObject({ stop: "done", text: "Done." });
  expect(await readTree(folder)).toEqual({ "a.txt": "one\r\ntwo\r\n" });
  expect((await page.evaluate(() => agent.changes.accept())).applied).toEqual(["a.txt"]);
  expect(await readTree(folder)).toEqual({ "a.txt": "one\r\nthree\r\n" });
}

async function hashes(folder) {
  const hash = (text) => createHash("sha256").update(text, "latin1").digest("hex");
  return Object.fromEntries(Object.entries(await readTree(folder, "latin1")).map(([name, text]) => [name, hash(text)]));
}

test.describe("the npm package", () => {
  test.describe.configure({ mode: "serial", timeout: 240_000 });
  let root = "";
  let fromTarball = "";
  let fromGit = "";
  const commandIn = (project) => join(project, "node_modules/.bin/tabkeel");

  async function install(name, source) {
    const project = join(root, name);
    await writeTree(project, app);
    await run(project, ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source]);
    await symlink(join(import.meta.dirname, "node_modules/vite"), join(project, "node_modules/vite"));
    return project;
  }

  async function packAndInstall() {
    // dist/ is built already.
    const { stdout } = await run(checkout, ["npm", "pack", "--ignore-scripts", "--pack-destination", root]);
    const tarball = join(root, stdout.trim().split("\n").at(-1));
    return install("from-tarball", tarball);
  }

  /** Commits the working tree to a repository of its own: HEAD may not be what dist/ was built from. */
  async function commitAndInstall() {
    const repository = join(root, "tabkeel.git");
    const git = (...args) => run(checkout, ["git", `--git-dir=${repository}`, `--work-tree=${checkout}`, ...args]);
    await run(root, ["git", "init", "--bare", repository]);
    await git("add", "--all");
    await git("-c", "user.name=Test", "-c", "user.email=test@localhost", "commit", "--no-gpg-sign", "-nqm", "Test");
    return install("from-git", `git+${pathToFileURL(repository)}`);
  }

  test.beforeAll(async () => {
    test.setTimeout(900_000);
    root = await mkdtemp(join(tmpdir(), "tabkeel-install-"));
    [fromTarball, fromGit] = await Promise.all([packAndInstall(), commitAndInstall()]);
  });
  test.afterAll(() => rm(root, { recursive: true, force: true }));

  test("is sound, and a second build elsewhere has the same bytes", async () => {
    const installed = join(fromTarball, "node_modules/tabkeel");
    const packed = await hashes(installed);
    expect(await hashes(join(fromGit, "node_modules/tabkeel"))).toEqual(packed);
    expect(Object.keys(packed).filter((name) => /tabkeel\.wasm$|\.go$|extension\.zip/.test(name))).toEqual([
      "dist/tabkeel.wasm",
    ]);
    const lock = JSON.parse(await readFile(join(fromTarball, "package-lock.json"), "utf8"));
    expect(Object.keys(lock.packages)).toEqual(["", "node_modules/tabkeel"]);
    const { messages } = await publint({ pkgDir: installed, pack: false });
    expect(messages).toEqual([]);

    const render = `const before = Reflect.ownKeys(globalThis);
      const { create } = await import("tabkeel");
      console.log(typeof create, Reflect.ownKeys(globalThis).filter((key) => !before.includes(key)));`;
    expect(await run(fromTarball, ["node", "--input-type=module", "-e", render])).toEqual({
      stdout: "function []\n",
      stderr: "",
    });
    const tsc = ["node", join(checkout, "node_modules/typescript/bin/tsc")];
    expect((await run(fromTarball, tsc).catch((failed) => failed)).stdout).toBe("");

    const licences = await readFile(join(installed, "dist/LICENCES.txt"), "utf8");
    expect(licences).toBe(await readFile(join(distFolder, "LICENCES.txt"), "utf8"));
  });

  test("runs in a Vite app, built and in development", async ({ page, model, tempFolder }) => {
    const settings = { base: "/app/", logLevel: "warn" };
    await build({ ...settings, root: fromTarball, build: { outDir: "site/app", reportCompressedSize: false } });
    const site = await startSite(join(fromTarball, "site"));
    await mainJob({ page, model, tempFolder }, `${site.url}/app/`).finally(site.close);

    const dev = await (
      await createServer({ ...settings, root: fromGit, server: { host: "127.0.0.1", port: 0 } })
    ).listen();
    await mainJob({ page, model, tempFolder }, dev.resolvedUrls.local[0]).finally(() => dev.close());
  });

  test("runs on a plain page, copied or served by its command", async ({ page, model, site, tempFolder }) => {
    const plain = (base) => `<!doctype html><script src="${base}tabkeel.js"></script><tabkeel-agent></tabkeel-agent>`;
    const own = { "worker.js": "mine" };
    const folder = await tempFolder(own);
    const tabkeel = (...args) => run(folder, [commandIn(fromGit), ...args]);
    await expect(tabkeel("copy", ".")).rejects.toThrow(/holds other files/);
    for (const args of [[], ["copy"], ["serve", "--port", "x"], ["--what"]]) {
      await expect(tabkeel(...args)).rejects.toMatchObject({ code: 2 });
    }
    expect(await readTree(folder)).toEqual(own);
    await writeTree(fromGit, {
      "public/index.html": plain("/tabkeel/"),
      "public/tabkeel/tabkeel.wasm": "an earlier version",
    });
    await run(fromGit, ["sh", "-c", sample("docs/embedding.md tabkeel copy").code]);
    const host = await startSite(join(fromGit, "public"));
    await mainJob({ page, model, tempFolder }, host.url).finally(host.close);

    await serving(commandIn(fromTarball), async (url) => {
      await mainJob({ page, model, tempFolder }, site.add("/", plain(url)));
      expect((await fetch(`${url}..%2fpackage.json`)).status).toBe(404);
      await expect(tabkeel("serve", "--port", new URL(url).port)).rejects.toThrow(/EADDRINUSE.*choose another/);
    });
  });
});
