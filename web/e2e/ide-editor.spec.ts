import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expectAccessible } from "./harness/accessible.ts";
import { crash, dropFolder, expect, openIde, readTree, secondTab, test, writeTree } from "./harness/index.ts";

const editor = (page: Page) => page.locator(".ide-editor .cm-content");
const lines = (page: Page) => editor(page).locator(".cm-line");
const tab = (page: Page, name: string) => page.locator(".ide-editor").getByRole("tab", { name, exact: true });
const button = (page: Page, name: string) => page.locator(".ide-editor").getByRole("button", { name, exact: true });
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

async function open(page: Page, path: string) {
  for (const [depth, name] of path.split("/").entries())
    await page.getByRole("treeitem", { name, level: depth + 1 }).click();
  await expect(page.getByRole("tabpanel", { name: path })).toBeVisible();
}

async function type(page: Page, place: "Home" | "End", text: string) {
  await editor(page).press(`Control+${place}`);
  await page.keyboard.type(text);
}

test("saves keep each file's bytes, and other files get a preview or a reason", async ({
  page,
  dist,
  model,
  site,
  tempFolder,
}) => {
  const folder = await tempFolder({
    "crlf.js": '\ufeff// Adds up.\r\nfunction sum(a) {\r\n  return a + 1 + "x";\r\n}\r\n',
    "wide.txt": utf16("你好\r\n"),
    "old.txt": Buffer.from("caf\xe9\n", "latin1"),
    "docs/old.txt": "one\r\ntwo\n",
    "data.bin": Buffer.from([0, 1, 2, 0]),
    "huge.log": "x".repeat(17 << 20),
    "logo.svg":
      '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"><circle cx="20" cy="20" r="20" fill="teal"/><script>top.ran = 1</script></svg>',
    "dot.gif": Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64"),
    "notes.md": `# Notes\n\n![far](${site.url}/far.png) ![near](./logo.svg)\n\n<img src="${site.url}/raw.png">\n`,
  });
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await openIde(page, dist, model, folder);
  await expect(page.getByText("No file is open")).toBeVisible();

  await open(page, "crlf.js");
  await expect(page.locator(".ide-editor-status")).toContainText("CRLF");
  await type(page, "End", "sum\n");
  await expect(tab(page, "crlf.js, unsaved")).toBeVisible();
  await expect(button(page, "Ln 6, Col 1")).toBeVisible();
  await page.keyboard.press("Control+f");
  await page.keyboard.type("sum");
  await page.getByRole("textbox", { name: "Replace" }).pressSequentially("add");
  await button(page, "Replace all").click();
  await expectAccessible(page, { parts: [".ide-main"] });
  await editor(page).press("Escape");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(editor(page)).not.toBeFocused();
  await open(page, "wide.txt");
  await type(page, "End", "hi\n");
  await open(page, "old.txt");
  await page.getByLabel("Reopen with encoding").selectOption("windows-1252");
  await type(page, "End", "é");
  await open(page, "docs/old.txt");
  await type(page, "End", "three\n");
  await expect(tab(page, "old.txt, docs, unsaved")).toBeVisible();
  await page.keyboard.press("Control+Alt+s");
  await expect(page.getByRole("tab", { name: "unsaved" })).toHaveCount(0);
  const bytes = (path: string) => readFile(join(folder, path));
  expect(await bytes("crlf.js")).toEqual(
    Buffer.from('\ufeff// Adds up.\r\nfunction add(a) {\r\n  return a + 1 + "x";\r\n}\r\nadd\r\n'),
  );
  expect(await bytes("wide.txt")).toEqual(utf16("你好\r\nhi\r\n"));
  expect(await bytes("old.txt")).toEqual(Buffer.from("caf\xe9\n\xe9", "latin1"));
  expect(await bytes("docs/old.txt")).toEqual(Buffer.from("one\r\ntwo\nthree\n"));
  // On Linux a middle click also pastes what was last selected.
  await editor(page).press("Shift+ArrowUp");
  await editor(page).press("Control+End");
  await tab(page, "old.txt, docs").click({ button: "middle" });
  await expect(tab(page, "old.txt")).toBeVisible();

  await tab(page, "wide.txt").click();
  await rm(join(folder, "wide.txt"));
  await button(page, "Save it back").click();
  await expect(tab(page, "wide.txt")).toBeVisible();
  expect(await bytes("wide.txt")).toEqual(utf16("你好\r\nhi\r\n"));

  await open(page, "data.bin");
  await expect(page.getByText("This file is not text")).toBeVisible();
  await open(page, "huge.log");
  await expect(page.getByText("too large to edit")).toBeVisible();
  await open(page, "dot.gif");
  await expect(page.getByText("1 × 1")).toBeVisible();
  await open(page, "logo.svg");
  await expect(page.getByText("80 × 40")).toBeVisible();
  await open(page, "notes.md");
  await button(page, "Show preview").click();
  await expect(page.getByRole("img", { name: "near" })).toHaveJSProperty("naturalWidth", 80);
  await expect(page.getByRole("article")).toContainText("<img src=");
  await expectAccessible(page, { parts: [".ide-main"] });
  expect(requested.filter((url) => url.startsWith(site.url))).toEqual([]);
  expect(await page.evaluate("window.ran")).toBeUndefined();
});

test("neither an outside edit nor a staged change costs any text", async ({ page, dist, model, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": "1\n2\n3\n4\n5" });
  const outside = (text: string) => writeTree(folder, { "a.txt": text });
  const disk = () => expect.poll(() => readFile(join(folder, "a.txt"), "utf8").catch(() => ""));
  await openIde(page, dist, model, folder);
  await open(page, "a.txt");
  await type(page, "End", "!");
  await page.keyboard.press("Control+s");
  await disk().toBe("1\n2\n3\n4\n5!");
  await expect(tab(page, "a.txt")).toBeVisible();
  await outside("0\n1\n2\n3\n4\n5!");
  await expect(button(page, "Ln 6, Col 3")).toBeVisible();
  await page.keyboard.press("Control+z");
  await expect(lines(page)).toHaveText([..."012345"]);

  // The keys that follow Ctrl+S arrive while the save is under way.
  await outside("A\n1\n2\n3\n4\n5!");
  await expect(page.getByText("Saving merges that")).toBeVisible();
  await page.keyboard.press("Control+s");
  await page.keyboard.type("later");
  await expect(lines(page)).toHaveText([..."A1234", "5later"]);
  await page.keyboard.press("Control+s");
  await disk().toBe("A\n1\n2\n3\n4\n5later");
  await expect(tab(page, "a.txt")).toBeVisible();

  await type(page, "Home", "mine");
  await outside("B\n1\n2\n3\n4\n5");
  await page.keyboard.press("Control+s");
  await button(page, "Compare").click();
  await expect(page.locator(".cm-deletedChunk").first()).toContainText("B");
  await expectAccessible(page, { parts: [".ide-main"] });
  await disk().toBe("B\n1\n2\n3\n4\n5");
  await button(page, "Take the disk's").click();
  await expect(lines(page)).toHaveText([..."B12345"]);
  await editor(page).press("Control+z");
  await outside("C\n1\n2\n3\n4\n5");
  await page.keyboard.press("Control+s");
  await button(page, "Overwrite").click();
  await disk().toBe("mineA\n1\n2\n3\n4\n5later");

  const edit = { name: "edit", args: { path: "a.txt", old_text: "3", new_text: "three" } };
  const create = { name: "write", args: { path: "new.txt", content: "staged" } };
  model.reply({ calls: [{ name: "read", args: { path: "a.txt" } }] }, { calls: [edit, create] }, "Done.");
  await page.locator(".ide-chat textarea").fill("Spell it out");
  await page.keyboard.press("Enter");
  await expect(page.getByText("The agent has a staged change")).toBeVisible();
  await type(page, "Home", "!");
  await page.keyboard.press("Control+s");
  await disk().toBe("!mineA\n1\n2\n3\n4\n5later");
  await open(page, "new.txt");
  await expect(page.getByText("only staged")).toBeVisible();
  await type(page, "End", "no");
  await expect(lines(page)).toHaveText(["staged"]);
  await button(page, "Review").click();
  await page.getByRole("button", { name: "Accept all" }).first().click();
  await expect.poll(() => readTree(folder)).toEqual({ "a.txt": "!mineA\n1\n2\nthree\n4\n5later", "new.txt": "staged" });
  await page.locator(".ide-rail").getByRole("button", { name: "Files" }).click();
  await expect(page.locator(".ide-editor-banner")).toHaveCount(0);
  await type(page, "End", "!");
  await expect(lines(page)).toHaveText(["staged!"]);
});

test("unsaved text survives a reload, a crash and a second browser tab", async ({ page, dist, model, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": "1\n2\n3", "b.txt": "b" });
  const reopen = async (page: Page) => {
    await dropFolder(page, folder, page.locator(".ide"));
    await expect(editor(page)).toBeVisible();
  };
  const kept = (page: Page) =>
    page.waitForFunction(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await openIde(page, dist, model, folder);
  await open(page, "b.txt");
  await open(page, "a.txt");
  await type(page, "End", " first");
  await kept(page);
  await page.reload();
  await reopen(page);
  await expect(lines(page)).toHaveText(["1", "2", "3 first"]);
  await expect(tab(page, "b.txt")).toBeVisible();

  const other = await secondTab(page);
  await reopen(other);
  await expect(lines(other)).toHaveText([..."123"]);
  await type(other, "End", " second");
  await other.keyboard.press("Alt+w");
  await other.getByRole("button", { name: "Cancel" }).click();
  await kept(other);
  await other.close();

  await writeTree(folder, { "a.txt": "one\n2\n3" });
  const next = await crash(page);
  await reopen(next);
  await expect(lines(next)).toHaveText(["1", "2", "3 second"]);
  await tab(next, "a.txt, unsaved").press("Delete");
  await next.getByRole("button", { name: "Don't save" }).click();
  await open(next, "a.txt");
  await expect(lines(next)).toHaveText(["1", "2", "3 first"]);
  await next.keyboard.press("Alt+w");
  await next.getByRole("dialog").getByRole("button", { name: "Save", exact: true }).click();
  await expect(tab(next, "b.txt")).toHaveAttribute("aria-selected", "true");
  expect(await readTree(folder)).toEqual({ "a.txt": "one\n2\n3 first", "b.txt": "b" });
});
