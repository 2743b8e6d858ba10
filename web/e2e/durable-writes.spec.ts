import { rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, folderHandle, openIde, readTree, secondTab, test } from "./harness/index.ts";

const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
const steps = (page) => page.getByRole("list", { name: "History" }).getByRole("listitem");
const showReview = (page) => button(page.locator(".ide-rail"), /^Review/).click();

async function stage(page, model, calls) {
  model.reply({ calls }, "Staged.");
  await page.locator(".ide-chat textarea").fill("Go");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Staged.", { exact: true })).toBeVisible({ timeout: 30_000 });
  await showReview(page);
}

async function type(page, name, text) {
  await page.getByRole("treeitem", { name }).click();
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

test.beforeEach(({ page }) => page.setViewportSize({ width: 1500, height: 860 }));

test("a link's name holds back only its own file, and no later start writes it", async ({
  page,
  dist,
  model,
  tempFolder,
}) => {
  const folder = await tempFolder({ "target.txt": "target\n" });
  await openIde(page, dist, model, folder);
  const write = (path) => ({ name: "write", args: { path, content: "new\n" } });
  await stage(page, model, ["a.txt", "link.txt", "z.txt"].map(write));
  await symlink("target.txt", join(folder, "link.txt"));
  await button(page, "Accept all").click();
  const review = page.locator(".ide-review");
  await expect(review.getByRole("status")).toHaveText("Accepted 2 changes.");
  await expect(review.getByRole("alert")).toContainText(/1 file could not be written.*link\.txt: .*symbolic link/);
  await expect(review.getByText(/^Not written: .*symbolic link/)).toBeVisible();

  await rm(join(folder, "link.txt"));
  await page.reload();
  await showReview(page);
  await expect(page.getByRole("listbox", { name: "Changed files" }).getByRole("option")).toHaveText([/link\.txt/]);
  expect(await readTree(folder)).toEqual({ "a.txt": "new\n", "z.txt": "new\n", "target.txt": "target\n" });
});

test("a folder and its subfolder in two tabs lose no accept and no save", async ({ page, open, tempFolder }) => {
  const text = (first, last) => `first ${first}\n${"same\n".repeat(9)}last ${last}\n`;
  const folder = await tempFolder({ "sub/f.txt": text(0, 0) });
  await open();
  const tabs = [
    { tab: page, root: folder, path: "sub/f.txt", word: "first" },
    { tab: await secondTab(page), root: join(folder, "sub"), path: "f.txt", word: "last" },
  ];
  for (const { tab, root, path, word } of tabs) {
    await tab.evaluate(
      async ({ workspace, path, word }) => {
        const agent = await Tabkeel.create({ workspace });
        const signal = new BroadcastChannel("go");
        window.prepare = async (round) => {
          const { text, version } = await agent.files.read(path);
          const edited = text.replace(`${word} ${round - 1}`, `${word} ${round}`);
          if (round % 2) await agent.call("write", { path, content: edited });
          window.written = new Promise((go) => signal.addEventListener("message", go, { once: true })).then(() =>
            round % 2 ? agent.changes.accept() : agent.files.save(path, edited, { version, base: text }),
          );
        };
      },
      { workspace: await folderHandle(tab, root), path, word },
    );
  }
  for (let round = 1; round <= 10; round++) {
    for (const { tab } of tabs) await tab.evaluate((round) => prepare(round), round);
    await page.evaluate(() => new BroadcastChannel("go").postMessage(""));
    for (const { tab } of tabs) await tab.evaluate(() => written);
    expect(await readTree(folder)).toEqual({ "sub/f.txt": text(round, round) });
  }
});

test("saves and a merge by hand can be undone, and bury no accept", async ({ page, dist, model, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": "base\n" });
  const disk = async () => (await readTree(folder))["a.txt"];
  await openIde(page, dist, model, folder);
  await stage(page, model, [
    { name: "edit", args: { path: "a.txt", old_text: "base", new_text: "agent" } },
    { name: "write", args: { path: "0.txt", content: "" } },
  ]);
  await page.getByRole("option", { name: /0\.txt/ }).click();
  await button(page, "Accept file").click();
  await expect(steps(page)).toHaveText([/0\.txt.*Accepted/]);
  await button(page.locator(".ide-rail"), /^Files/).click();
  for (let n = 1; n <= 5; n++) {
    await type(page, "a.txt", `mine ${n}\n`);
    await page.keyboard.press("ControlOrMeta+s");
    await expect.poll(disk).toBe(`mine ${n}\n`);
  }

  await showReview(page);
  await button(page, "Merge by hand").click();
  const merged = page.getByRole("textbox", { name: "Merged result" });
  await merged.fill("ours\n");
  page.on("dialog", (dialog) => dialog.accept());
  await expect(button(page, "Save the merge")).toBeEnabled();
  await page.reload();
  await showReview(page);
  await expect(merged).toHaveText("ours");
  await button(page, "Save the merge").click();
  await expect(steps(page)).toHaveText([/Saved/, /Saved/, /Saved/, "3 earlier saves", /0\.txt.*Accepted/]);
  await button(page, "3 earlier saves").click();
  await expect(steps(page)).toHaveCount(7);
  expect(await disk()).toBe("ours\n");
  for (const [row, before] of [
    [0, "mine 5\n"],
    [2, "mine 4\n"],
  ]) {
    await button(steps(page).nth(row), /^Undo/).click();
    await expect(steps(page).nth(row + 1)).toContainText("undone");
    expect(await disk()).toBe(before);
  }
});

test("a save or delete that history has no room for asks first", async ({ page, dist, model, tempFolder }) => {
  const large = "a line of text\n".repeat(200_000);
  const folder = await tempFolder({ "a.txt": large, "b.txt": large });
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: dist.url, quotaSize: 1 << 20 });
  await openIde(page, dist, model, folder);
  await type(page, "a.txt", "short\n");
  await page.keyboard.press("ControlOrMeta+s");
  await expect(page.getByText("this save could not be undone")).toBeVisible();
  expect((await readTree(folder))["a.txt"] === large).toBe(true);
  await button(page, "Save without undo").click();
  await expect.poll(async () => (await readTree(folder))["a.txt"].slice(0, 20)).toBe("short\n");

  await page.getByRole("treeitem", { name: "b.txt" }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByRole("dialog")).toContainText("this deletion could not be undone");
  expect(Object.keys(await readTree(folder))).toEqual(["a.txt", "b.txt"]);
  await button(page, "Delete without undo").click();
  await expect.poll(() => readTree(folder)).toEqual({ "a.txt": "short\n" });
  await session.send("Storage.overrideQuotaForOrigin", { origin: dist.url });
});
