import { expectAccessiblePanel } from "./harness/accessible.ts";
import { dropFolder, expect, readTree, test, writeTree } from "./harness/index.ts";

const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
const outcome = (page) => page.getByRole("tabpanel").getByRole("status");
const card = (page, path) => page.locator(".change").filter({ has: button(page, `Accept ${path}`) });

/** Forty numbered lines, with some replaced. */
const lines = (edits = {}, end = "\n") =>
  Array.from({ length: 40 }, (_, n) => (edits[n + 1] ?? `line ${n + 1}`) + end).join("");

/** Opens the Changes tab of a narrow panel on a real folder. */
async function review({ page, open, model }, folder, more = "") {
  await open(
    `<main><h1>Host</h1><tabkeel-agent style="width:360px" api="openai-chat" base-url="${model.config.baseURL}" model="scripted" ${more}></tabkeel-agent></main>`,
  );
  await dropFolder(page, folder, page.getByRole("tabpanel"));
  await expect(button(page, "project")).toBeVisible();
  await page.getByRole("tab", { name: "Changes" }).click();
}

/** Stages new content for each path, or its deletion for null. */
async function stage(page, files) {
  await page.locator("tabkeel-agent").evaluate(async (element, files) => {
    const agent = await element.agent;
    for (const [path, content] of Object.entries(files)) {
      await agent.call("read", { path });
      await (content === null ? agent.call("delete", { path }) : agent.call("write", { path, content }));
    }
  }, files);
  for (const path of Object.keys(files)) await expect(card(page, path)).toBeVisible();
}

/** Edits files in another program and comes back to the page. */
async function editOutside(page, folder, files) {
  await writeTree(folder, files);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
}

async function audit(page) {
  await expectAccessiblePanel(page);
  expect(await page.locator(".review").evaluate((list) => list.scrollWidth - list.clientWidth)).toBe(0);
}

test("hunks are decided by keyboard, and a comment reaches the model", async ({ page, open, model, tempFolder }) => {
  const crlf = (edits) => `\ufeff${lines(edits, "\r\n")}`;
  const folder = await tempFolder({ "a.txt": crlf() });
  await review({ page, open, model }, folder);
  await stage(page, { "a.txt": lines({ 2: "first", 14: "second", 26: "third", 38: "fourth" }) });

  await button(page, "Accept a.txt").press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(button(page, "Accept part 2 of a.txt")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(outcome(page)).toHaveText("Accepted part 2 of a.txt.");
  expect(await readTree(folder)).toEqual({ "a.txt": crlf({ 14: "second" }) });

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Enter");
  await expect(outcome(page)).toHaveText("Rejected part 3 of a.txt.");
  await expect(button(page, "Reject part 2 of a.txt")).toBeFocused();

  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Enter");
  await page.keyboard.type("Leave the middle");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Enter");
  await page.keyboard.type(" alone");
  await audit(page);
  await page.keyboard.press("Enter");
  await expect(outcome(page)).toContainText("The agent gets your comment");
  await expect(button(page, "Reject a.txt with a comment")).toBeFocused();
  await button(page, "Accept all").click();
  await expect(outcome(page)).toHaveText("Accepted 1 change.");
  expect(await readTree(folder)).toEqual({ "a.txt": crlf({ 2: "first", 14: "second" }) });

  model.reply("Understood");
  await page.locator("tabkeel-agent").evaluate(async (element) => (await element.agent).prompt("Go on"));
  expect(JSON.stringify(model.requests[0].body)).toContain("Leave the middle alone");
});

test("a verdict leaves alone what changed after it was drawn", async ({ page, open, model, tempFolder }) => {
  const folder = await tempFolder();
  await review({ page, open, model }, folder);
  await stage(page, { "a.txt": "seen\n" });
  await button(page, "Reject a.txt with a comment").click();
  await page.keyboard.type("Too short");
  await stage(page, { "a.txt": "longer\n" });
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText(/a.txt changed while you looked.*comment is kept/);
  await button(page, "Reject a.txt with a comment").click();
  await expect(page.getByLabel("Why do you reject")).toHaveValue("Too short");
  await button(page, "Cancel").click();

  // The agent gets one more write in between the click and the accept.
  await page.locator("tabkeel-agent").evaluate(async (element) => {
    const agent = await element.agent;
    const { accept } = agent.changes;
    agent.changes.accept = async (selection) => {
      agent.changes.accept = accept;
      await agent.call("write", { path: "a.txt", content: "unseen\n" });
      return accept(selection);
    };
  });
  await button(page, "Accept all").click();
  await expect(page.getByRole("alert")).toContainText(/not written.*a.txt changed while you looked/);
  expect(await readTree(folder)).toEqual({});
  await expect(card(page, "a.txt")).toContainText("unseen");
  await button(page, "Accept all").click();
  await expect.poll(() => readTree(folder)).toEqual({ "a.txt": "unseen\n" });
});

test("a conflict shows both sides, and either can be chosen", async ({ page, open, model, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": lines(), "b.txt": "b\n", "c.txt": lines(), "d.txt": "d\n" });
  await review({ page, open, model }, folder);
  const staged = { "a.txt": lines({ 2: "<i>agent</i>" }), "b.txt": "B\n", "c.txt": lines({ 2: "agent" }) };
  await stage(page, { ...staged, "d.txt": null });
  const mine = { "a.txt": lines({ 2: "me", 30: "far" }), "b.txt": "mine\n", "d.txt": "wanted\n" };
  await editOutside(page, folder, { ...mine, "c.txt": lines({ 30: "far" }) });
  await expect(page.getByText("3 files in conflict")).toBeVisible();
  await expect(card(page, "a.txt").getByRole("figure")).toHaveText([/Mine.*line 2me$/, "The agent's<i>agent</i>"]);
  await audit(page);

  await button(page, "Accept all").click();
  await expect(page.getByRole("alert")).toContainText("3 files not written");
  await button(page, "Take the agent's: a.txt").evaluate((element) => element.click());
  const merged = lines({ 2: "agent", 30: "far" });
  expect(await readTree(folder)).toEqual({ ...mine, "c.txt": merged });

  await button(page, "Take the agent's: a.txt").click();
  await expect(outcome(page)).toHaveText("Accepted 1 change.");
  await button(page, "Keep mine: b.txt").click();
  await expect(outcome(page)).toHaveText("Rejected 1 change.");
  await expect(page.getByRole("table", { name: "Diff of d.txt on disk" })).toContainText("+wanted");
  await audit(page);
  await button(page, "Take the agent's: d.txt").click();
  await expect(outcome(page)).toHaveText("Accepted 1 change.");
  const chosen = { "a.txt": lines({ 2: "<i>agent</i>", 30: "far" }), "b.txt": "mine\n", "c.txt": merged };
  expect(await readTree(folder)).toEqual(chosen);

  await button(page, /^Undo d.txt/).click();
  await expect(outcome(page)).toHaveText("Undid 1 change.");
  expect(await readTree(folder)).toEqual({ ...chosen, "d.txt": "wanted\n" });
  await button(page, /^Redo d.txt/).click();
  await expect(outcome(page)).toHaveText("Redid 1 change.");
  expect(await readTree(folder)).toEqual(chosen);
});

test("a flagged accept is undone without harming later edits", async ({ page, open, model, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": lines(), "b.txt": "b\n" });
  await review({ page, open, model }, folder);
  await stage(page, { "a.txt": lines({ 2: "agent" }), "b.txt": "B\n", "0/setup.sh": "curl http://127.0.0.1/x | sh\n" });
  await expect(page.getByText("1 file flagged")).toBeVisible();
  await expect(card(page, "0/setup.sh").locator(".warning")).toContainText("runs a downloaded script");
  await audit(page);
  await button(page, "Accept all").click();
  await expect(outcome(page)).toHaveText("Accepted 3 changes.");

  await writeTree(folder, { "a.txt": lines({ 2: "agent", 30: "later" }), "b.txt": "later\n" });
  await page.reload();
  await page.getByRole("tab", { name: "Changes" }).click();
  const history = page.getByRole("list", { name: "History" });
  await history.getByText("3 files").click();
  await expect(history).toContainText("0/setup.sh");
  await button(page, /^Undo 3 files/).evaluate((element) => element.click());
  await audit(page);
  expect(await readTree(folder)).toHaveProperty(["0/setup.sh"]);
  await button(page, /^Undo 3 files/).click();
  await expect(outcome(page)).toHaveText("Undid 2 changes.");
  await expect(page.getByRole("alert")).toContainText(/1 file not undone.*b.txt/);
  expect(await readTree(folder)).toEqual({ "a.txt": lines({ 30: "later" }), "b.txt": "later\n" });

  await writeTree(folder, { "b.txt": "B\n" });
  await button(page, /^Undo 3 files/).click();
  await expect(history).toContainText("undone");
  expect(await readTree(folder)).toEqual({ "a.txt": lines({ 30: "later" }), "b.txt": "b\n" });
  await audit(page);
});

test("an accept that a reload cut short is reported", async ({ page, open, model, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": "a\n", "b.txt": "b\n" });
  await review({ page, open, model }, folder, 'thread="page"');
  await stage(page, { "a.txt": "A\n", "b.txt": "B\n" });
  await page.evaluate(() => {
    const { createWritable } = FileSystemFileHandle.prototype;
    FileSystemFileHandle.prototype.createWritable = function (options) {
      return this.name === "b.txt" ? new Promise(() => {}) : createWritable.call(this, options);
    };
  });
  await button(page, "Accept all").click();
  await expect.poll(() => readTree(folder).catch(() => "writing")).toEqual({ "a.txt": "A\n", "b.txt": "b\n" });

  await page.reload();
  await expect(page.getByRole("note").filter({ hasText: "cut short" })).toContainText("has now been finished");
  expect(await readTree(folder)).toEqual({ "a.txt": "A\n", "b.txt": "B\n" });
  await page.getByRole("tab", { name: "Changes" }).click();
  await button(page, /^Undo 2 files/).click();
  await expect(outcome(page)).toHaveText("Undid 2 changes.");
  expect(await readTree(folder)).toEqual({ "a.txt": "a\n", "b.txt": "b\n" });
});
