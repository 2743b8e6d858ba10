// Real folders hold what a browser hides, and are moved behind its back.
import { execSync } from "node:child_process";
import { readFile, rename } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { BlobReader, TextWriter, ZipReader } from "@zip.js/zip.js";
import { expectAccessible } from "./harness/accessible.ts";
import { dropFolder, expect, folderHandle, openIde, readTree, test } from "./harness/index.ts";

const sh = (folder: string, command: string) => execSync(command, { cwd: folder, encoding: "utf8" });
/** Every entry, with the kind and mode of all but folders. */
const entries = (folder: string) =>
  sh(folder, "find . -mindepth 1 -type d -printf '%P/\\n' -o -printf '%P %y%m\\n'").trim().split("\n").sort();
const item = (page: Page, name: string) => page.getByRole("treeitem", { name, exact: true });
const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name });

async function downloaded(page: Page, press: () => Promise<void>): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), press()]);
  return readFile(await download.path());
}

async function unzipped(zip: Buffer): Promise<Record<string, string>> {
  const all = await new ZipReader(new BlobReader(new Blob([zip])), { useWebWorkers: false }).getEntries();
  const texts = all.map(async (entry) => [
    entry.filename,
    entry.directory ? "" : await entry.getData(new TextWriter()),
  ]);
  return Object.fromEntries(await Promise.all(texts));
}

async function ask(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText("Staged it.");
}

test("a folder goes whole with its modes, or is refused and left as it is", async ({ page, open, tempFolder }) => {
  const kinds = ["link", "thumbs", "colon", "pipe", "repo"];
  const files = [...kinds, "plain"].flatMap((kind) => [`${kind}/a.txt`, `${kind}/sub/tool`]);
  const folder = await tempFolder(Object.fromEntries(files.map((path) => [path, "#!/bin/sh\nneedle\n"])));
  sh(
    folder,
    `chmod 755 */sub/tool; chmod 644 */a.txt; ln -s a.txt link/l; touch thumbs/sub/Thumbs.db colon/10:30.log
    mkfifo pipe/events plain/.control; mkdir repo/.git plain/empty; mkfifo lone`,
  );
  const before = entries(folder);
  await open();
  const refusals = await page.evaluate(
    async ([workspace, kinds]) => {
      window.agent = await Tabkeel.create({ workspace });
      const byModel = async (tool, args) => {
        const { ok, error } = await agent.call(tool, args);
        if (!ok) throw error;
        await agent.changes.accept().finally(() => agent.changes.reject());
      };
      const said = [];
      for (const path of kinds) {
        for (const attempt of [
          () => agent.files.rename(path, "moved"),
          () => agent.files.delete(path),
          () => byModel("move", { from: path, to: "moved" }),
          () => byModel("delete", { path }),
        ]) {
          said.push([path, await attempt().then(String, ({ message }) => message)]);
        }
      }
      return said;
    },
    [await folderHandle(page, folder), kinds],
  );
  for (const [path, message] of refusals)
    expect(message).toMatch(new RegExp(`${path}( was left as it is|/.git is refused)`));
  expect(refusals[0][1]).toMatch(/link holds a symbolic link.*\. Use your file manager/);
  expect(entries(folder)).toEqual(before);

  const results = await page.evaluate(async () => {
    const calls = [
      ["read", { path: "lone" }],
      ["search", { query: "needle" }],
      ["ls", { path: "pipe" }],
      ["copy", { from: "pipe", to: "copied" }],
      ["move", { from: "plain", to: "staged" }],
    ];
    const results = [];
    for (const [tool, args] of calls) results.push((await agent.call(tool, args)).ok);
    await agent.changes.accept();
    await agent.files.rename("staged", "renamed");
    // The browser's own move of this pipe would stop all of its file operations.
    await agent.files.rename("lone", "alone");
    await agent.files.delete("alone");
    return results;
  });
  expect(results).toEqual([true, true, true, false, true]);
  const moved = before.filter((entry) => !entry.startsWith("lone")).map((entry) => entry.replace(/^plain/, "renamed"));
  expect(entries(folder)).toEqual(moved.sort());
});

test("the IDE says first when a script will not stay executable", async ({ page, dist, model, tempFolder }) => {
  const folder = await tempFolder({ "run.sh": "echo\n", "other.sh": "echo\n", "cli.js": "#!/usr/bin/env node\n" });
  sh(folder, "chmod 755 *");
  await openIde(page, dist, model, folder);
  const choose = async (name: string, action: string) => {
    await item(page, name).click({ button: "right" });
    await page.getByRole("menuitem", { name: action }).click();
  };
  const renameTo = async (name: string, stem: string) => {
    await choose(name, "Rename");
    await page.keyboard.type(stem);
    await page.keyboard.press("Enter");
  };
  const dialog = page.getByRole("dialog");
  await renameTo("cli.js", "main");
  await expect(item(page, "main.js")).toBeVisible();
  await renameTo("run.sh", "go");
  await expect(dialog).toContainText("cannot keep run.sh executable");
  await button(page, "Cancel").click();
  await choose("run.sh", "Delete");
  await expect(dialog).toContainText("An undo cannot make run.sh executable again");
  expect(entries(folder)).toEqual(["main.js f755", "other.sh f755", "run.sh f755"]);
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(item(page, "run.sh")).toBeHidden();

  model.reply({ calls: [{ name: "move", args: { from: "other.sh", to: "bin/other.sh" } }] }, "Staged it.");
  await ask(page, "Move it");
  await page.getByRole("navigation", { name: "Views" }).getByRole("button", { name: "Review", exact: true }).click();
  await expect(page.getByRole("main")).toContainText("cannot keep this file executable");
  await button(page, /^Undo run\.sh/).click();
  await expect(page.getByRole("alert")).toContainText("run.sh would come back without the executable bit");
  expect(entries(folder)).not.toContain("run.sh f600");
  await button(page, "Undo anyway").click();
  await expect.poll(() => entries(folder)).toContain("run.sh f600");
});

test("the API attaches, exports and drops the work of a renamed folder", async ({ page, open, tempFolder }) => {
  const [folder, doomed] = [await tempFolder({ "a.txt": "old" }), await tempFolder({}, "doomed")];
  await open();
  for (const path of [folder, doomed]) {
    await page.evaluate(
      async (workspace) => {
        const agent = await Tabkeel.create({ workspace });
        await agent.call("write", { path: "a.txt", content: "new" });
        await agent.close();
      },
      await folderHandle(page, path),
    );
    await rename(path, `${path}-2`);
  }
  const seen = await page.evaluate(
    async (place) => {
      const [{ workspaces }, early] = [await Tabkeel.create(), await Tabkeel.create({ workspace: place })];
      const code = (call) => call.then(String, (error) => error.code);
      const named = async (name) => (await workspaces.list()).find((known) => known.name === name);
      const [{ id, missing, changes }, other] = [await named("project"), await named("doomed")];
      const [{ path, base, staged }] = await workspaces.exportChanges(id);
      const refusals = [
        await code(workspaces.attach(id, place)),
        await code(workspaces.attach("opfs-default", place)),
        await code(workspaces.attach(id, "a name")),
        await code(workspaces.exportChanges("../no")),
        await code(workspaces.forget(other.id)),
      ];
      await early.close();
      await workspaces.attach(id, place);
      const ofPlace = (await workspaces.list(place)).map((known) => known.id === id);
      const ofStranger = await workspaces.list(await navigator.storage.getDirectory());
      await workspaces.forget(other.id, { discard: true });
      const { applied } = await (await Tabkeel.create({ workspace: place })).changes.accept();
      const exported = [path, await base.text(), await staged.text()];
      return { missing, changes, ofPlace, ofStranger, exported, refusals, applied, dropped: !(await named("doomed")) };
    },
    await folderHandle(page, `${folder}-2`),
  );
  expect(seen).toEqual({
    missing: true,
    changes: 1,
    ofPlace: [true],
    ofStranger: [],
    exported: ["a.txt", "old", "new"],
    refusals: ["conflict", "not_found", "invalid_arguments", "not_found", "conflict"],
    applied: ["a.txt"],
    dropped: true,
  });
  expect(await readTree(`${folder}-2`)).toEqual({ "a.txt": "new" });
});

test("the IDE exports, attaches and forgets a renamed folder's work", async ({ page, dist, model, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": "a" });
  model.reply({ calls: [{ name: "write", args: { path: "b.txt", content: "b" } }] }, "Staged it.");
  await openIde(page, dist, model, folder);
  await ask(page, "Write it");
  await rename(folder, `${folder}-2`);
  await page.reload();
  await expect(page.getByRole("heading")).toHaveText("project was moved, renamed or deleted");
  await expectAccessible(page, { parts: [".ide"], serious: true });
  const zip = await unzipped(await downloaded(page, () => button(page, "Export a zip").click()));
  expect(zip["project.pending/staged/b.txt"]).toBe("b");

  await dropFolder(page, `${folder}-2`, page.getByRole("heading"));
  await expect(page).toHaveTitle("project-2 · Tabkeel");
  await expect(page.getByRole("log")).toContainText("Staged it.");
  await expect(page.getByRole("treeitem")).toContainText(["a.txt", "b.txt"]);

  await rename(`${folder}-2`, `${folder}-3`);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await button(page, "Forget it").click();
  await expect(page.getByRole("dialog")).toContainText("1 staged change is lost too.");
  await page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
  await expect(page.getByRole("heading")).toHaveText(["Tabkeel"]);
  expect(await readTree(`${folder}-3`)).toEqual({ "a.txt": "a" });
});

test("the panel attaches a renamed folder's work to the folder that is open", async ({
  page,
  open,
  model,
  tempFolder,
}) => {
  const folder = await tempFolder({ "a.txt": "a" });
  model.reply({ calls: [{ name: "write", args: { path: "b.txt", content: "b" } }] }, "Staged it.");
  await open(`<tabkeel-agent api="openai-chat" base-url="${model.url}/v1" model="scripted"></tabkeel-agent>`);
  await dropFolder(page, folder, page.getByRole("tabpanel"));
  await expect(button(page, /^project$/)).toBeVisible();
  await ask(page, "Write it");
  await rename(folder, `${folder}-2`);
  await page.reload();
  const bar = page.getByRole("region", { name: "project was moved, renamed or deleted" });
  await expect(bar).toBeVisible();
  expect(String(await downloaded(page, () => button(page, "Save the staged files").click()))).toBe("b");
  await dropFolder(page, `${folder}-2`, page.getByRole("tabpanel"));
  await expect(button(page, /^project-2$/)).toBeVisible();
  model.reply("Staged it.");
  await ask(page, "Go on here");
  await page.reload();
  await button(page, "It is now project-2").click();
  await expect(bar).toBeHidden();
  await page.getByRole("tab", { name: "Changes" }).click();
  await button(page, "Accept all").click();
  await expect.poll(() => readTree(`${folder}-2`)).toEqual({ "a.txt": "a", "b.txt": "b" });
});

test("an export holds all of a workspace, and an import gives it back", async ({ page, dist, model, tempFolder }) => {
  const files = { ".git/HEAD": "ref: refs/heads/main\n", "a.txt": "a\n", "old.txt": "o\n", "typed.txt": "one\r\n" };
  const folder = await tempFolder(files);
  sh(folder, "mkdir -p empty/inside .git/refs");
  const calls = [
    { name: "edit", args: { path: "a.txt", old_text: "a", new_text: "staged" } },
    { name: "move", args: { from: "old.txt", to: "new.txt" } },
  ];
  model.reply({ calls }, "Staged it.");
  await openIde(page, dist, model, folder);
  await ask(page, "Change it");
  await item(page, "typed.txt").click();
  const editor = page.locator(".ide-editor .cm-content");
  await editor.press("Control+End");
  await page.keyboard.type("unsaved");
  await page.keyboard.press("Control+k");
  await page.getByRole("dialog").getByRole("combobox").fill("export the workspace");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("symbolic links");
  const first = await downloaded(page, () => page.getByRole("dialog").getByRole("button", { name: "Export" }).click());
  const held = await unzipped(first);
  expect(held).toMatchObject({
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`project/${path}`, text])),
    "project/empty/inside/": "",
    "project/.git/refs/": "",
    "project.pending/staged/a.txt": "staged\n",
    "project.pending/staged/new.txt": "o\n",
    "project.pending/unsaved/1/typed.txt": "one\nunsaved",
  });

  await button(page, "Close workspace project").click();
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Import a zip").click();
  await (await chooser).setFiles({ name: "project.zip", mimeType: "application/zip", buffer: first });
  await expect(editor).toContainText("unsaved");
  const second = await downloaded(page, () => button(page, "Kept in this browser · Export").click());
  expect(await unzipped(second)).toEqual(held);
});
