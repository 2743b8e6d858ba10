import { appendFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, folderHandle, openIde, test, writeTree } from "./harness/index.ts";

test("a log past the limit on a file is searched while it grows", async ({ page, open, tempFolder }) => {
  const folder = await tempFolder({
    "app.log": `${`${"x".repeat(99)}\n`.repeat(700_000)}ERROR here\n`,
    "old.txt": Buffer.from("caf\xe9 ERROR\n", "latin1"),
  });
  await open();
  await page.evaluate(
    async (workspace) => {
      window.agent = await Tabkeel.create({ workspace });
    },
    await folderHandle(page, folder),
  );
  const search = (args) => page.evaluate(async (args) => (await agent.call("search", args)).data, args);
  const writer = setInterval(() => appendFileSync(join(folder, "app.log"), "more\n"), 250);
  const found = await search({ query: "ERROR" }).finally(() => clearInterval(writer));
  expect(found.matches).toEqual([
    { path: "app.log", line: 700_001, text: "ERROR here" },
    { path: "old.txt", line: 1, text: "caf\ufffd ERROR" },
  ]);
  expect(found.skipped).toBeUndefined();
  expect((await search({ query: "café", glob: "*.txt", encoding: "windows-1252" })).total).toBe(1);
});

test("the IDE reviews a large table by hunk, and numbers lines as search does", async ({
  page,
  dist,
  model,
  tempFolder,
}) => {
  const rows = Array.from({ length: 250_000 }, (_, n) => `#${n},a name of some length,${n % 97}.00\n`).join("");
  const folder = await tempFolder({ "a.csv": rows, "run.log": "one\nprog 1\rprog 2\nneedle\n", "odd.js": "needle\0" });
  await page.setViewportSize({ width: 1500, height: 860 });
  await openIde(page, dist, model, folder);
  const edit = (row: string) => ({ name: "edit", args: { path: "a.csv", old_text: row, new_text: "agent," } });
  model.reply({ calls: [edit("#5,"), edit("#249000,")] }, "Staged.");
  await page.locator(".ide-chat textarea").fill("Go");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Staged.", { exact: true })).toBeVisible({ timeout: 30_000 });
  const mine = rows.replace("#100000,", "mine,");
  await writeTree(folder, { "a.csv": mine });
  const rail = (name: RegExp) => page.locator(".ide-rail").getByRole("button", { name }).click();
  await rail(/^Review/);
  const hunk = page.locator(".ide-hunk").nth(1);
  await expect(hunk.locator(".ide-diff-row", { hasText: "agent," })).toContainText("249001");
  await hunk.getByRole("button", { name: /^Accept/ }).click();
  await expect(page.locator(".ide-review").getByRole("status")).toHaveText("Accepted hunk 2 of a.csv.");
  expect((await readFile(join(folder, "a.csv"), "utf8")) === mine.replace("#249000,", "agent,")).toBe(true);

  await rail(/^Search/);
  await page.getByRole("textbox", { name: "Search in files" }).fill("needle");
  await page.getByRole("treeitem", { name: /needle/ }).click();
  const editor = page.locator(".ide-editor .cm-content");
  await expect(editor.locator(".cm-line")).toHaveText(["one", "prog 1␍prog 2", "needle", ""]);
  await expect(editor.locator(".cm-activeLine")).toHaveText("needle");
  await page.getByText("1 file was not searched").click();
  await expect(page.locator(".ide-search")).toContainText("odd.js");
  await editor.press("Control+End");
  await page.keyboard.type("end");
  await page.keyboard.press("Control+s");
  await expect.poll(() => readFile(join(folder, "run.log"), "utf8")).toBe("one\nprog 1\rprog 2\nneedle\nend");
});
