import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { expect } from "../harness/index.ts";
import { distFolder, startSite } from "../harness/servers.ts";
import { test } from "./browser.ts";
import { personAt } from "./person.ts";

const path = "src/split.ts";
const call = (name: string, args = {}) => ({ calls: [{ name, args }] });

test("the sample goes from first run to a fixed test, an accepted hunk, an undo and a preview", async ({
  tab,
  downloads,
  dist,
  site,
  model,
}) => {
  const { errors, sees, click, shot, chooseModel, say, exported } = personAt(tab, downloads);
  const saved = async () => Object.entries(await exported()).find(([name]) => name.endsWith(path))?.[1];
  const before = await readFile(new URL(`../../ide/sample/project/${path}`, import.meta.url), "utf8");
  const fixed = before.replace("() => share", "(_, i) => share + (i < total % people ? 1 : 0)");

  await tab.goto(`${dist.url}/ide/`);
  await sees("main", "workspaces live in its own storage");
  await shot("start");
  await click("Try the sample project");
  await chooseModel(model);

  const content = fixed.replace("Amounts are", "All amounts are");
  const reach = `const tries = [async () => fetch("${site.url}/"), async () => navigator.storage.getDirectory()];
    console.log(...(await Promise.allSettled(tries.map((act) => act()))).map(({ status }) => status));`;
  model.reply(call("run_js", { code: reach }));
  model.reply(call("run_js", { code: 'console.log(new Error("logged"));\nthrow new RangeError("thrown");' }));
  model.reply(call("test"), call("read", { path }), call("write", { path, content }), call("test"), "Fixed.");
  await say("Fix the failing test", "Fixed.");
  const told = model.requests.map(({ body }) => JSON.stringify(body.messages.at(-1)));
  expect(told.at(-6)).toContain("rejected rejected");
  expect(site.requests).toEqual([]);
  expect(told.at(-5)).toMatch(/Uncaught RangeError: thrown.*<code>:2:\d+.*Error: logged.*<code>:1:\d+/);
  expect(told.at(-4)).toMatch(/failed\\":1/);
  expect(told.at(-4)).toContain("split.test.ts:14");
  expect(told.at(-1)).toMatch(/passed\\":3/);

  // The page is another origin, so its text is read through the frame.
  await click("Preview", ".ide-rail button");
  await click("Start the preview");
  await click("Run it anyway");
  const shown = () =>
    tab
      .frames()
      .at(-1)
      .evaluate(() => document.body.textContent);
  await expect.poll(() => shown().catch(String)).toContain("All $110.00 is covered.");

  await click("Review", ".ide-rail button");
  await click("", ".ide-side [role=option]");
  await sees(".ide-review :focus", "total % people");
  await shot("review");
  await tab.keyboard.type("ja");
  await sees(".ide-review [role=status]", "Accepted hunk 2 of src/split.ts.");
  expect(await saved()).toBe(fixed);
  await click("Undo", ".ide-side button");
  await sees(".ide-review [role=status]", "Undid 1 change.");
  expect(await saved()).toBe(before);
  // The one error is the sandbox's refusal of the fetch above.
  expect(errors).toEqual([expect.stringContaining(`(connect-src) at ${site.url}/`)]);

  await tab.reload();
  await sees(".ide-chat", "Fixed.");
  await sees(".ide-chat", "Review 1 change");
  await click("Preview", ".ide-rail button");
  await click("Start the preview");
  await click("Run it anyway");
  await sees("[aria-label=Console]", "The shares are 2 cents short of the total.src/main.ts:26");
  await shot("preview");
  await click("Settings", ".ide-rail button");
  await sees(".ide-side", "Storage");
  await shot("settings");
});

test("a zip goes in, is edited by hand and read by Python, and comes out offline", async ({
  tab,
  downloads,
  model,
  tempFolder,
}) => {
  const { errors, sees, click, control, shot, chooseModel, say, exported } = personAt(tab, downloads);
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  await writer.add("notes.txt", new TextReader("one\r\ntwo\r\n"));
  await writer.add("src/说明.txt", new TextReader("b"));
  const folder = await tempFolder({ "shop.zip": Buffer.from(await writer.close()) });

  const host = await startSite(distFolder);
  await tab.goto(`${host.url}/ide/`);
  const [chooser] = await Promise.all([tab.waitForFileChooser(), click("Import a zip")]);
  await chooser.accept([join(folder, "shop.zip")]);
  await chooseModel(model);

  await click("notes.txt", "[role=treeitem]");
  await click("one", ".cm-line");
  await control("End");
  await tab.keyboard.type("three");
  await control("s");
  await expect.poll(async () => (await exported())["shop/notes.txt"]).toBe("one\r\ntwo\r\nthree");

  model.reply(call("python", { code: "print(open('notes.txt').read().split())", timeout: 60 }), "Three words.");
  await say("Read the notes", "Three words.");
  expect(JSON.stringify(model.requests.at(-1).body.messages.at(-1))).toContain("['one', 'two', 'three']");

  await click("src", "[role=treeitem]");
  await tab.keyboard.press("F2");
  await tab.waitForSelector("[role=tree] input:focus");
  await tab.keyboard.type("lib\n");
  await sees("[role=tree]", "lib");
  await click("Search", ".ide-rail button");
  await click("", ".ide-side input");
  await tab.keyboard.type("thr");
  await sees(".ide-side", "three");
  await shot("search");

  await tab.waitForFunction(() => navigator.serviceWorker.controller, { polling: 100 });
  await host.close();
  await tab.reload();
  await sees(".cm-content", "onetwothree");
  expect(await exported()).toEqual({ "shop/notes.txt": "one\r\ntwo\r\nthree", "shop/lib/说明.txt": "b" });
  expect(errors).toEqual([]);
});
