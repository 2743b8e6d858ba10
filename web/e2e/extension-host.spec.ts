import { readFile } from "node:fs/promises";
import { BlobReader, TextWriter, ZipReader } from "@zip.js/zip.js";
import { test } from "./harness/extension.ts";
import { dropFolder, expect, hold, readTree } from "./harness/index.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const tab = (page, name) => page.getByRole("tab", { name }).click();
const log = (page) => page.getByRole("log");
const approval = (page) => page.getByRole("region", { name: "Approval" });

async function send(page, text) {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
}

/** A page with Chrome's APIs that is no panel. */
async function onlooker({ context, origin }) {
  const page = await context.newPage();
  await page.goto(`${origin}/manifest.json`);
  return page;
}

test("a run goes on without the panel and the service worker, and is answered after reopening", async ({
  extension,
  model,
  site,
  tempFolder,
}) => {
  const url = site.add(
    "/notes",
    "<!doctype html><title>Notes</title><h1>Notes</h1><p>Version 3 drops the old flag.</p>",
  );
  await extension.permit(url);
  const outside = await onlooker(extension);
  const signs = () =>
    outside.evaluate(async () => [
      await chrome.action.getBadgeText({}),
      Object.keys(await chrome.notifications.getAll()).length,
    ]);
  const folder = await tempFolder({ "todo.txt": "read the notes\n" });

  let panel = await extension.panel();
  await expect(panel.getByText("What shall I look up?")).toBeVisible();
  await dropFolder(panel, folder, panel.getByRole("tabpanel"));
  await expect(button(panel, "Close folder")).toBeVisible();
  await tab(panel, "Model settings");
  await panel.getByLabel("API key").fill("brief-secret");
  await panel.getByLabel("Keep it on this device").uncheck();
  await panel.getByLabel("API key").press("Enter");

  const [first, last] = [hold(), hold()];
  model.reply(
    { text: "Let me look.", until: first.until, calls: [{ name: "read", args: { path: "todo.txt" } }] },
    { calls: [{ name: "web_fetch", args: { url } }] },
    { calls: [{ name: "ask_user", args: { question: "Which file?", options: ["report.md"] } }] },
    { calls: [{ name: "write", args: { path: "report.md", content: "The old flag is gone.\n" } }] },
    { text: "Saved the report.", until: last.until },
  );
  await send(panel, "Report on the notes");
  await expect(log(panel)).toContainText("Let me look.");
  await panel.reload();
  await expect(log(panel).getByText("Let me look.")).toHaveCount(1);
  await panel.close();

  const devtools = await extension.context.newCDPSession(outside);
  const states = [];
  devtools.on("ServiceWorker.workerVersionUpdated", ({ versions }) => states.push(versions[0]?.runningStatus));
  await devtools.send("ServiceWorker.enable");
  await devtools.send("ServiceWorker.stopAllWorkers");
  await expect.poll(() => states).toContain("stopped");
  first.release();
  await expect.poll(signs).toEqual(["1", 1]);
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(Array(2).fill("Bearer brief-secret"));

  // A panel that does not remember the conversation leads to it.
  await outside.evaluate(() => {
    localStorage["tabkeel-panel:"] = JSON.stringify({
      ...JSON.parse(localStorage["tabkeel-panel:"]),
      conversations: {},
    });
  });
  panel = await extension.panel();
  await button(panel, "Waits for you Report on the notes").click();
  await expect(approval(panel)).toBeVisible();

  // Two windows show the one run, and an answer in either counts for both.
  const second = await extension.panel();
  for (const page of [panel, second]) {
    await expect(approval(page)).toContainText(url);
    await expect(log(page).getByText("Let me look.")).toHaveCount(1);
    await expect(log(page).getByText("web_fetch")).toHaveCount(1);
    await expect(button(page, "Stop")).toBeVisible();
  }
  await expect.poll(signs).toEqual(["", 0]);
  await approval(second)
    .getByRole("button", { name: /^Allow/ })
    .click();
  await expect(approval(panel)).toBeHidden();
  await expect(button(second, "report.md")).toBeVisible();
  await second.close();
  await button(panel, "report.md").click();
  await expect(log(panel)).toContainText("Saved the report.");
  expect(JSON.stringify(model.requests[2].body.messages)).toContain("Version 3 drops the old flag.");
  await panel.close();
  last.release();
  await expect.poll(signs).toEqual(["1", 1]);

  panel = await extension.panel();
  await expect(log(panel).getByText("Saved the report.")).toHaveCount(1);
  await expect.poll(signs).toEqual(["", 0]);
  await tab(panel, "Changes");
  await button(panel, "Accept all").click();
  await expect.poll(async () => (await readTree(folder))["report.md"]).toBe("The old flag is gone.\n");

  await tab(panel, "Sites");
  const granted = panel.getByRole("list", { name: "Allowed sites" }).getByRole("listitem");
  await expect(granted).toHaveText([new RegExp(`${site.url}.*Private`)]);
  await button(panel, `Revoke ${site.url}`).click();
  await expect(granted).toHaveCount(0);
  await panel.getByLabel("Add a site").fill("ftp://127.0.0.1");
  await button(panel, "Add").click();
  await expect(panel.getByRole("alert")).toContainText("The site was not allowed");
  await panel.getByLabel("Add a site").fill(url);
  await button(panel, "Add").click();
  await expect(granted).toContainText([site.url]);
  const search = panel.getByLabel("Search address");
  await search.fill(`${site.url}/find?q={query}`);
  await search.press("Enter");
  await expect(button(panel, "Save")).toBeDisabled();
  await panel.reload();
  await tab(panel, "Sites");
  await expect(search).toHaveValue(`${site.url}/find?q={query}`);
  await panel.addInitScript(() => Object.defineProperty(navigator, "language", { value: "zh-CN" }));
  await panel.reload();
  await tab(panel, "网站");
  await expect(panel.getByRole("list", { name: "已允许的网站" })).toContainText(site.url);
});

test("with no host access, it reads a PDF, runs code, outlives its background page and saves a zip", async ({
  extension,
  model,
}) => {
  const outside = await onlooker(extension);
  const { origins, permissions } = await outside.evaluate(() => chrome.permissions.getAll());
  expect(origins).toEqual([]);
  expect(permissions).not.toContain("debugger");
  const documented = await readFile("docs/extension.md", "utf8");
  expect(permissions.filter((name) => !documented.includes(`| \`${name}\` |`))).toEqual([]);

  const printer = await extension.context.newPage();
  await printer.setContent("<p>The keel weighs 900 kg.</p>");
  const pdf = { name: "boat.pdf", mimeType: "application/pdf", buffer: await printer.pdf() };
  const panel = await extension.panel();
  await panel.locator("input[type=file]").setInputFiles(pdf);
  model.reply(
    {
      calls: [
        { name: "read", args: { path: "assets://boat.pdf" } },
        { name: "run_js", args: { code: "console.log('twice', 900 * 2)" } },
        { name: "write", args: { path: "weights.txt", content: "900\n" } },
      ],
    },
    { text: "Noted so far", until: hold().until },
  );
  await send(panel, "Note the weight");
  await expect(log(panel)).toContainText("Noted so far", { timeout: 30_000 });
  const results = model.requests[1].body.messages.filter(({ role }) => role === "tool");
  expect(results[0].content).toContain("The keel weighs 900 kg.");
  expect(results[1].content).toContain("twice 1800");

  await outside.evaluate(() => chrome.offscreen.closeDocument());
  await expect(panel.getByRole("alert")).toContainText("The agent was restarted");
  await expect(log(panel)).toContainText("Note the weight");
  model.reply("All noted.");
  await send(panel, "Go on");
  await expect(log(panel)).toContainText("All noted.");

  await tab(panel, "Changes");
  const savedZip = async () => {
    const [saved] = await Promise.all([panel.waitForEvent("download"), button(panel, "Save as zip").click()]);
    const file = new Blob([await readFile(await saved.path())]);
    return new ZipReader(new BlobReader(file), { useWebWorkers: false }).getEntries();
  };
  expect((await savedZip()).map(({ filename }) => filename)).toEqual([
    "tabkeel/",
    "tabkeel.pending/tabkeel-pending.json",
    "tabkeel.pending/staged/weights.txt",
  ]);
  await button(panel, "Accept all").click();
  await expect(button(panel, "Accept all")).toBeHidden();
  const entries = await savedZip();
  expect(entries.map(({ filename }) => filename)).toEqual(["tabkeel/weights.txt"]);
  expect(await entries[0].getData(new TextWriter())).toBe("900\n");

  const browser = await extension.context.newCDPSession(outside);
  const workers = async () =>
    (await browser.send("Target.getTargets")).targetInfos.filter(({ type }) => type === "worker").length;
  expect(await workers()).toBe(1);
  await panel.close();
  await expect.poll(workers, { timeout: 15_000 }).toBe(0);
});
