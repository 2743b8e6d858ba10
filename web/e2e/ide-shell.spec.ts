import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { TextReader, TextWriter, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from "@zip.js/zip.js";
import { expectAccessible } from "./harness/accessible.ts";
import { dropFolder, expect, hold, openIde, test } from "./harness/index.ts";

async function zipOf(files: Record<string, string>, options = {}): Promise<Buffer> {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [name, text] of Object.entries(files)) await writer.add(name, new TextReader(text));
  return Buffer.from(await writer.close());
}

/** Writes the name `from` as other bytes of the same length, which a zip writer would refuse to. */
function renamed(zip: Buffer, from: string, to: string): Buffer {
  return Buffer.from(zip.toString("latin1").replaceAll(from, to), "latin1");
}

/** Makes the zip's directory claim that its last file is tiny. */
function understated(zip: Buffer): Buffer {
  zip.writeUInt32LE(10, zip.lastIndexOf("PK\x01\x02") + 24);
  return zip;
}

async function command(page: Page, letters: string): Promise<void> {
  await page.keyboard.press("Control+k");
  await page.getByRole("dialog").getByRole("combobox").fill(letters);
  await page.keyboard.press("Enter");
}

test("without a folder picker, a zip goes in, a model is chosen, and the zip comes out", async ({
  page,
  dist,
  model,
}) => {
  await page.addInitScript(() => {
    window.showDirectoryPicker = undefined;
    Object.defineProperty(navigator, "language", { value: "zh-CN" });
  });
  await page.goto(`${dist.url}/ide/`);
  await expect(page.getByRole("main")).toContainText("工作区保存在浏览器自己的存储中");
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await command(page, "english");
  await expect(page.getByRole("main")).toContainText("workspaces live in its own storage");
  await expectAccessible(page, { parts: [".ide"], serious: true });

  const give = async (buffer: Buffer) => {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Import a zip" }).click();
    await (await chooser).setFiles({ name: "shop.zip", mimeType: "application/zip", buffer });
  };
  const toast = page.locator(".ide-toast");
  for (const [zip, cause] of [
    [Buffer.from("plain text"), "not a zip"],
    [renamed(await zipOf({ "up/a.txt": "a" }), "up/a", "..\\a"), "leads outside it: ..\\a.txt"],
    [understated(await zipOf({ "zeros.txt": "0".repeat(1 << 20) })), "damaged"],
    [await zipOf({ "zeros.txt": "0".repeat(33 << 20) }), "33 MiB, and the limit for a zip of its size is 32 MiB"],
    [renamed(await zipOf({ "a.txt": "intact" }, { level: 0 }), "intact", "broken"), "damaged"],
  ] as const) {
    await give(zip);
    await expect(toast).toContainText(cause);
  }
  const files = { "top/src/a.js": "a\r\n", "top/MYNAME.txt": "b", "top/nul.txt": "c", "__MACOSX/top/._a": "d" };
  const unmarked = await zipOf(files, { useUnicodeFileNames: false });
  await give(renamed(unmarked, "MYNAME", "\xcb\xb5\xc3\xf7\xca\xe9"));
  await expect(toast).toContainText("names in the zip are not UTF-8");
  await give(renamed(unmarked, "MYNAME", Buffer.from("说明").toString("latin1")));
  await expect(toast).toContainText(/1 file was left out.*nul\.txt/);

  const step = page.getByRole("dialog", { name: "Choose a model" });
  await step.getByLabel("Base URL").fill(model.config.baseURL);
  await step.getByLabel("Model", { exact: true }).fill("picked");
  await step.getByRole("button", { name: "Save" }).click();
  await expect(step).toBeHidden();
  await command(page, "theme dark");

  await page.reload();
  await expect(page).toHaveTitle("shop · Tabkeel");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.getByRole("contentinfo")).toContainText("picked");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Kept in this browser · Export" }).click();
  const bytes = new Uint8Array(await readFile(await (await download).path()));
  const entries = await new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false }).getEntries();
  const texts = await Promise.all(
    entries.map(async (entry) => [entry.filename, await entry.getData(new TextWriter())]),
  );
  expect(Object.fromEntries(texts)).toEqual({ "shop/src/a.js": "a\r\n", "shop/说明.txt": "b" });
});

test("two folders of one name work side by side, and come back", async ({ page, dist, model, tempFolder }) => {
  const [first, second] = [await tempFolder({ "a.txt": "a" }, "<b>app"), await tempFolder({ "b.txt": "b" }, "<b>app")];
  const tabs = page.getByRole("navigation", { name: "Workspaces" }).getByRole("listitem");
  const chat = page.locator(".ide-chat");
  const say = async (text: string) => {
    await chat.locator("textarea").last().fill(text);
    await page.keyboard.press("Enter");
  };
  const held = hold();
  const question = { name: "ask_user", args: { question: "Which colour?" } };
  model.reply({ text: "Thinking it over", until: held.until, calls: [question] });
  await openIde(page, dist, model, first);
  await say("First task");
  await expect(chat).toContainText("Thinking it over");

  for (const folder of [second, second]) await dropFolder(page, folder, page.locator(".ide-mark"));
  await expect(page).toHaveTitle("Working · <b>app (2) · Tabkeel");
  held.release();
  await expect(page).toHaveTitle(/^Needs your answer/);
  await expect(tabs.first().getByRole("button").first()).toHaveAccessibleName("<b>app: Needs your answer");
  await expect(tabs).toHaveText(["<b>app", "<b>app (2)"]);
  await expectAccessible(page, { parts: [".ide-top, .ide-rail, .ide-status, .ide-sash"], serious: true });
  model.reply("Second answer");
  await say("Second task");
  await expect(chat).toContainText("Second answer");

  // The model and key that are typed here reach the run that waits in the other workspace.
  await page.getByRole("contentinfo").getByRole("button", { name: "scripted" }).click();
  const step = page.getByRole("dialog");
  await step.getByLabel("Model", { exact: true }).fill("other");
  await step.getByLabel("API key").fill("typed-key");
  await step.getByLabel("Keep it on this device").uncheck();
  await step.getByRole("button", { name: "Save" }).click();
  await expect(step).toBeHidden();
  await tabs.first().click();
  await expect(chat).toContainText("Which colour?");
  await page.getByRole("button", { name: "Close workspace <b>app", exact: true }).click();
  await page.getByRole("dialog", { name: "Close <b>app?" }).getByRole("button", { name: "Cancel" }).click();
  await chat.getByRole("button", { name: "Stop", exact: true }).click();
  await expect(page).toHaveTitle("<b>app · Tabkeel");
  model.reply("First answer");
  await say("Go on");
  await expect(chat).toContainText("First answer");
  expect(model.requests.at(-1)).toMatchObject({
    body: { model: "other" },
    headers: { authorization: "Bearer typed-key" },
  });

  await page.locator(".ide-side .ide-sash").press("ArrowRight");
  await page.keyboard.press("Control+j");
  await expect(chat).toBeHidden();
  await page.keyboard.press("Control+j");

  await page.addInitScript(() => {
    FileSystemHandle.prototype.queryPermission = async () => (window.renewed ? "granted" : "prompt");
    FileSystemHandle.prototype.requestPermission = async () => {
      window.renewed = true;
      return "granted";
    };
  });
  await page.reload();
  await expect(tabs).toHaveText(["Reopen <b>app", "Reopen <b>app (2)"]);
  await tabs.first().click();
  await expect(chat).toContainText("First answer");
  await expect(page.locator(".ide-side")).toHaveCSS("width", "276px");
  await tabs.last().click();
  await expect(chat).toContainText("Second answer");

  await page.setViewportSize({ width: 390, height: 700 });
  await expect(page.locator(".ide-side")).toBeHidden();
  await page.locator(".ide-rail").getByRole("button", { name: "Search" }).click();
  await expect(page.locator(".ide-side")).toHaveCSS("width", "390px");
  await expect(chat).toBeHidden();
  await command(page, "close the workspace");
  await expect(tabs).toHaveCount(1);
});

test("the embedded panel speaks the language of the nearest lang attribute", async ({ page, open }) => {
  await open('<div lang="zh-Hans"><tabkeel-agent></tabkeel-agent></div>');
  await expect(page.getByRole("tab", { name: "审计日志" })).toBeVisible();
  await page.locator("tabkeel-agent").evaluate((panel) => panel.setAttribute("lang", "en-GB"));
  await expect(page.getByRole("tab", { name: "Audit log" })).toBeVisible();
});
