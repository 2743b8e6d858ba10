import { existsSync } from "node:fs";
import { chmod, readdir, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expectAccessiblePanel } from "./harness/accessible.ts";
import { crash, dropFolder, expect, folderHandle, test, writeTree } from "./harness/index.ts";
import { commitAll } from "./harness/repository.ts";

const options = { toolsets: ["files", "git"], git: { name: "Tester", email: "tester@example.com" } };

test("a commit holds tracked changes and accepted files, with their modes, after a reload", async ({
  page,
  open,
  tempFolder,
}) => {
  const folder = await tempFolder({
    "run.sh": "echo old\n",
    "tool.py": "old\n",
    "aux.js": "old\n",
    "dist/kept.js": "old\n",
    "gone.txt": "1",
    "linked.txt": "1",
    "docs/linked.md": "1",
    rules: "*.tmp\n",
  });
  for (const name of ["run.sh", "tool.py"]) await chmod(join(folder, name), 0o755);
  await symlink("run.sh", join(folder, "link"));
  const git = commitAll(folder);
  git("config", "core.excludesFile", join(folder, "rules"));
  git("worktree", "add", "-q", "second");
  await writeTree(folder, { ".git/info/exclude": "second/\ndist/\n", "stray.txt": "1", "notes.tmp": "old\n" });
  for (const name of ["gone.txt", "linked.txt", "docs"]) await rm(join(folder, name), { recursive: true });
  await symlink("rules", join(folder, "linked.txt"));
  await symlink("dist", join(folder, "docs"));

  await open();
  const replaced = await page.evaluate(
    async (workspace) => {
      const agent = await Tabkeel.create({ workspace });
      const { data } = await agent.call("replace", { query: "old", replacement: "new" });
      await agent.call("move", { from: "run.sh", to: "bin/start.sh" });
      await agent.call("write", { path: "new.txt", content: "new\n" });
      await agent.changes.accept();
      await agent.files.rename("tool.py", "bin/tool.py");
      return data;
    },
    await folderHandle(page, folder),
  );
  expect(replaced.files.map(({ path }) => path)).toEqual(["dist/kept.js", "run.sh", "tool.py"]);
  expect(replaced.skipped.map(({ path }) => path)).toEqual(["aux.js", "link"]);

  await page.reload();
  const names = await readdir(folder);
  await page.exposeFunction("meanwhile", () => writeTree(folder, { rules: "*.tmp\n*.later\n" }));
  const { asked, result } = await page.evaluate(
    async ([workspace, options]) => {
      const asked = [];
      const approve = (request) => meanwhile().then(() => asked.push(request) > 0);
      const agent = await Tabkeel.create({ workspace, approve, ...options });
      return { asked, result: await agent.call("git_commit", { message: "Tidy" }) };
    },
    [await folderHandle(page, folder), options],
  );
  expect(asked.map(({ commit }) => commit)).toEqual([
    {
      branch: "main",
      added: ["bin/start.sh", "bin/tool.py", "new.txt"],
      changed: ["dist/kept.js"],
      deleted: ["gone.txt", "run.sh", "tool.py"],
    },
  ]);
  expect(result.data.untracked).toEqual(["stray.txt"]);
  expect(result.data.notes.join()).toContain("docs/linked.md, linked.txt");
  expect(git("diff", "--name-status", "--no-renames", "HEAD~", "HEAD").replaceAll("\t", " ")).toBe(
    "A bin/start.sh\nA bin/tool.py\nM dist/kept.js\nD gone.txt\nA new.txt\nD run.sh\nD tool.py\n",
  );
  expect(git("ls-tree", "-r", "--format=%(objectmode)", "HEAD", "bin")).toBe("100755\n100755\n");
  expect(git("fsck", "--strict", "--full")).toBe("");
  expect(git("-C", "second", "status", "--porcelain")).toBe("");
  expect(await readdir(folder)).toEqual(names);
});

for (const [stalled, status] of [
  ["index.lock", " M a.txt\n"],
  ["main.lock", " M a.txt\n"],
  ["HEAD", ""], // The reflog, which is written once the branch has moved.
]) {
  test(`the next start clears the locks of a tab that died while writing ${stalled}`, async ({
    page,
    open,
    tempFolder,
  }) => {
    const folder = await tempFolder({ "a.txt": "1\n" });
    const git = commitAll(folder);
    await writeTree(folder, { "a.txt": "22\n" });
    await open();
    await page.evaluate(
      async ([workspace, options, stalled]) => {
        // On the page's thread, so that one write can be held until the crash.
        const agent = await Tabkeel.create({ workspace, thread: "page", approve: () => true, ...options });
        const { createWritable } = FileSystemFileHandle.prototype;
        await new Promise((reached) => {
          FileSystemFileHandle.prototype.createWritable = function (options) {
            return this.name === stalled ? new Promise(() => reached()) : createWritable.call(this, options);
          };
          agent.call("git_commit", { message: "Two" });
        });
      },
      [await folderHandle(page, folder), options, stalled],
    );
    const tab = await crash(page);
    expect(existsSync(join(folder, ".git/index.lock"))).toBe(true);
    await tab.evaluate((workspace) => Tabkeel.create({ workspace }).then(() => {}), await folderHandle(tab, folder));
    expect((await readdir(join(folder, ".git"), { recursive: true })).join()).not.toContain(".lock");
    expect(git("fsck", "--strict", "--no-dangling")).toBe("");
    expect(git("status", "--porcelain")).toBe(status);
  });
}

test("the approval card lists a commit's files, and its deletions apart", async ({ page, open, model, tempFolder }) => {
  const many = (text) => Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`src/part-${i}.ts`, text]));
  const folder = await tempFolder({ ...many("1"), "old.txt": "1" });
  const git = commitAll(folder);
  await writeTree(folder, { ...many("22"), "new.txt": "1", "stray.txt": "1" });
  git("add", "new.txt");
  await rm(join(folder, "old.txt"));
  await open(
    `<main><h1>Host</h1><tabkeel-agent api="openai-chat" base-url="${model.config.baseURL}" model="scripted"></tabkeel-agent></main>`,
  );
  await page.locator("tabkeel-agent").evaluate((element, options) => void Object.assign(element, { options }), options);
  await dropFolder(page, folder, page.getByRole("tabpanel"));
  await page.getByRole("button", { name: "Act", exact: true }).click();
  model.reply({ calls: [{ name: "git_commit", args: { message: "Split the parts" } }] }, "Done.");
  await page.getByRole("textbox", { name: "Message" }).fill("Commit");
  await page.keyboard.press("Enter");

  const listed = (name) => page.getByRole("region", { name, exact: true }).getByRole("listitem");
  await expect(listed("Deletes 1 file")).toHaveText(["old.txt"]);
  await expect(listed("Adds 1 file")).toHaveText(["new.txt"]);
  await expect(listed("Changes 30 files")).toHaveCount(30);
  const allow = page.getByRole("button", { name: "Allow", exact: true });
  await expect(allow).toBeInViewport();
  await expectAccessiblePanel(page);
  await allow.click();
  await expect(page.getByRole("log")).toContainText("Done.");
  expect(git("status", "--porcelain")).toBe("?? stray.txt\n");
});
