import { cp, readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import type { Page } from "@playwright/test";
import { expectAccessible } from "./harness/accessible.ts";
import { dropFolder, expect, listen, openIde, readTree, test, writeTree } from "./harness/index.ts";
import { contentTypes, distFolder } from "./harness/servers.ts";

const call = (name: string, args = {}) => ({ calls: [{ name, args }] });
const view = (page: Page, name: string) => page.locator(".ide-rail").getByRole("button", { name, exact: true }).click();
const outcome = (page: Page) => page.locator(".ide-review").getByRole("status");
const log = (page: Page) => page.getByRole("log", { name: "Conversation" });

async function say(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
}

test.beforeEach(({ page }) => page.setViewportSize({ width: 1440, height: 900 }));

test("from a bare file server, a first visit fixes a test, accepts a hunk and undoes it", async ({
  page,
  context,
  model,
  tempFolder,
}) => {
  const missing: string[] = [];
  const host = await listen(async ({ url = "" }, response) => {
    const name = url.match(/^\/some\/sub-path\/([^?]*)/)?.[1].replace(/^$/, "index.html");
    const body = name && (await readFile(join(distFolder, "ide", name)).catch(() => undefined));
    if (body) return response.writeHead(200, { "Content-Type": contentTypes[extname(name)] ?? "" }).end(body);
    missing.push(url);
    response.writeHead(404).end();
  });
  const errors: string[] = [];
  const origins = new Set<string>();
  const note = (request) => /^https?:/.test(request.url()) && origins.add(new URL(request.url()).origin);
  context.on("request", note);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));

  const folder = await tempFolder();
  await cp(new URL("../ide/sample/project", import.meta.url), folder, { recursive: true });
  const path = "src/split.ts";
  const before = await readTree(folder, "latin1");
  await page.goto(`${host.url}/some/sub-path/`);
  await page.locator(".ide-start").waitFor();
  await dropFolder(page, folder, page.locator(".ide"));

  const step = page.getByRole("dialog", { name: "Choose a model" });
  await step.getByLabel("Base URL").fill(model.config.baseURL);
  await step.getByLabel("Model", { exact: true }).fill("scripted");
  model.reply(call("ping"));
  await step.getByRole("button", { name: "Check connection" }).click();
  await expect(step).toContainText("scripted answers and calls tools.");
  await expectAccessible(page, { serious: true });
  await step.getByRole("button", { name: "Save" }).click();
  await expect(step).toBeHidden();

  const fixed = before[path].replace("() => share", "(_, i) => share + (i < total % people ? 1 : 0)");
  const content = `// A remark that nobody asked for.\n${fixed}`;
  model.reply(call("test"), call("read", { path }), call("write", { path, content }), call("test"), "Fixed.");
  await say(page, "Fix the failing test");
  await expect(log(page)).toContainText("Fixed.", { timeout: 60_000 });
  const told = model.requests.map(({ body }) => String(body.messages.at(-1)?.content));
  expect(told.at(-4)).toContain('"failed":1');
  expect(told.at(-1)).toContain('"passed":3');
  expect(await readTree(folder, "latin1")).toEqual(before);

  await view(page, "Preview");
  await page.getByRole("button", { name: "Start the preview" }).click();
  const shown = page.frameLocator(".ide-preview-stage iframe").frameLocator("iframe");
  await expect(shown.getByRole("status")).toHaveText("All $110.00 is covered.");
  await expectAccessible(page, { serious: true });

  await view(page, "Review");
  await page.getByRole("listbox", { name: "Changed files" }).press("Enter");
  await expect(page.getByRole("region", { name: `Diff of ${path}` })).toBeFocused();
  await page.keyboard.press("j");
  await page.keyboard.press("a");
  await expect(outcome(page)).toHaveText(`Accepted hunk 2 of ${path}.`);
  expect(await readTree(folder, "latin1")).toEqual({ ...before, [path]: fixed });
  await expectAccessible(page, { serious: true });
  await page.getByRole("button", { name: /^Undo src\/split\.ts/ }).click();
  await expect(outcome(page)).toHaveText("Undid 1 change.");
  expect(await readTree(folder, "latin1")).toEqual(before);

  context.off("request", note);
  expect(errors).toEqual([]);
  expect(missing).toEqual([]);
  expect([...origins].sort()).toEqual([host.url, model.url].sort());
  await host.close();
});

test("hostile names, Markdown and tool output stay text", async ({ page, dist, site, model, tempFolder }) => {
  // Chromium hides a name with "<" in it, but an entity would show just as well that a name became markup.
  const name = "&lt;b&gt;[x](y)' onfocus='alert(1).md";
  const markup = `<img src="${site.url}/img" onerror="alert(1)"><script>alert(2)</script>`;
  const markdown = `${markup}\n\n[link](javascript:alert(3)) ![picture](${site.url}/picture)\n`;
  const folder = await tempFolder({ [name]: markdown });
  const expectText = async (place: string, text: string) => {
    await expect(page.locator(place).first()).toContainText(text);
    await expect(
      page.locator('body :is(script, [onerror], [onfocus], [href^="javascript"], img[src^="http"])'),
    ).toHaveCount(0);
  };
  await openIde(page, dist, model, folder);
  await expectText("[role=tree]", name);
  await page.keyboard.press("Control+p");
  await page.getByRole("combobox", { name: "Go to file" }).fill("lt;b");
  await expectText("dialog [role=option]", name);
  await page.keyboard.press("Enter");
  await expectText(".ide-main [role=tab]", name);
  await page
    .locator(".ide-main")
    .getByRole("button", { name: /preview/i })
    .click();
  await expectText(".ide-editor-markdown", markup);

  await page.keyboard.press("Control+Shift+F");
  await page.getByRole("textbox", { name: "Search in files" }).fill("<img");
  await expectText(".ide-side", name);
  await expectText(".ide-side", markup);

  const write = call("write", { path: name, content: `${markup}!\n` });
  model.reply(call("read", { path: name }), write, `${markdown}\nDone.`);
  await say(page, markup);
  await expect(log(page)).toContainText("Done.");
  await log(page).locator(".tool-card summary").first().press("Enter");
  await expectText("[role=log]", name);
  await expectText("[role=log] details", "<script>alert(2)</script>");
  await expectText("[role=log] .markdown:has-text('Done.')", markup);

  await view(page, "Review");
  await expectText(".ide-changed", name);
  await expectText(".ide-review-body ins", `${markup}!`);
  await page.getByRole("button", { name: "Accept file" }).click();
  await expectText(".ide-timeline", name);
  expect(site.requests).toEqual([]);
});

test("closing a workspace asks before it drops a merge, and the sample opens with a task", async ({
  page,
  dist,
  model,
  tempFolder,
}) => {
  const folder = await tempFolder({ "a.txt": "base\n" });
  await openIde(page, dist, model, folder);
  model.reply(call("read", { path: "a.txt" }), call("write", { path: "a.txt", content: "agent\n" }), "Done.");
  await say(page, "Go");
  await expect(log(page)).toContainText("Done.");
  await writeTree(folder, { "a.txt": "mine\n" });
  await view(page, "Review");
  await page.getByRole("button", { name: "Merge by hand" }).click();
  const editor = page.getByRole("textbox", { name: "Merged result" });
  await editor.fill("ours");

  const close = page.getByRole("button", { name: "Close workspace project" });
  const question = page.getByRole("dialog", { name: "Close project?" });
  await close.click();
  await expect(question).toContainText("a.txt");
  await question.getByRole("button", { name: "Cancel" }).click();
  await expect(editor).toHaveText("ours");
  await close.click();
  await question.getByRole("button", { name: "Discard and close" }).click();

  await page.getByRole("button", { name: "Try the sample project" }).click();
  await expect(page.getByRole("treeitem", { name: "index.html" })).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue(/^One of the tests fails/);
});
