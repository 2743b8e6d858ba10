import { colourRules, expectAccessible } from "./harness/accessible.ts";
import { expect, openIde, readTree, test, writeTree } from "./harness/index.ts";

const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
const outcome = (page) => page.locator(".ide-review").getByRole("status");
const files = (page) => page.getByRole("listbox", { name: "Changed files" }).getByRole("option");
const lines = (edits = {}, end = "\n", length = 60) =>
  Array.from({ length }, (_, n) => (edits[n + 1] ?? `const line${n + 1} = "old";`) + end).join("");
const write = (path, content) => [
  { name: "read", args: { path } },
  { name: "write", args: { path, content } },
];

/** Has the model make the calls, its reads first, then opens the review. */
async function stage(page, model, calls) {
  const reads = calls.filter(({ name }) => name === "read");
  model.reply({ calls: reads }, { calls: calls.filter((call) => !reads.includes(call)) }, "Staged.");
  await page.locator(".ide-chat textarea").fill("Go");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Staged.", { exact: true })).toBeVisible({ timeout: 30_000 });
  await page
    .locator(".ide-rail")
    .getByRole("button", { name: /^Review/ })
    .click();
}

async function audit(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const rules = colorScheme === "dark" ? colourRules : undefined;
    await expectAccessible(page, { parts: [".ide-side", ".ide-review"], rules });
  }
}

test.beforeEach(({ page }) => page.setViewportSize({ width: 1500, height: 860 }));

test("changes are decided from the keyboard, commented on and undone", async ({ page, dist, model, tempFolder }) => {
  const crlf = (edits) => `\ufeff${lines(edits, "\r\n")}`;
  const png = Buffer.from(await page.screenshot({ clip: { x: 0, y: 0, width: 48, height: 32 } }));
  const folder = await tempFolder({ "a.js": crlf(), "long.txt": lines({}, "\n", 4000), "old/logo.png": png });
  const disk = async () => (await readTree(folder))["a.js"];
  await openIde(page, dist, model, folder);
  const edits = { 2: 'const line2 = "new";', 20: "second();", 38: "third(); // \u202e<b>", 50: "fourth();" };
  await stage(page, model, [
    ...write("a.js", lines(edits)),
    { name: "delete", args: { path: "long.txt" } },
    { name: "delete", args: { path: "old/logo.png" } },
  ]);
  await expect(files(page)).toHaveText([/a\.js.*\+4 −4/, /long\.txt.*−4000/, /logo\.png/]);
  await files(page).first().click();
  const diff = page.getByRole("region", { name: /^Diff of/ });
  await expect(diff).toBeFocused();
  await expect(diff.locator("ins mark").first()).toHaveText("new");
  await expect(diff.locator("ins span[class]").first()).toHaveText("const");
  await expect(diff.locator("ins").nth(2)).toHaveText("third(); // ‹U+202E›<b>");
  await audit(page);

  const row = (text) => diff.locator(".ide-diff-row", { hasText: text });
  await button(page, "Show 11 unchanged lines").first().click();
  await expect(row("line10 ").locator(".diff-number")).toHaveText(["10", "10"]);
  await expect(row("line10 ").locator(".diff-line")).toHaveCount(2);
  await page.keyboard.press("v");
  await expect(row("line10 ").locator(".diff-line")).toHaveCount(1);

  // Neither a script's key nor the repeats of a held one decide anything.
  await diff.dispatchEvent("keydown", { key: "a", bubbles: true });
  await page.keyboard.press("j");
  await page.keyboard.down("a");
  await expect(outcome(page)).toHaveText("Accepted hunk 2 of a.js.");
  await page.keyboard.down("a");
  await page.keyboard.up("a");
  await expect(diff.locator("[aria-current=true]")).toContainText("third");
  await page.keyboard.press("r");
  await expect(outcome(page)).toHaveText("Rejected hunk 2 of a.js.");
  expect(await disk()).toBe(crlf({ 20: edits[20] }));

  await page.locator(".ide-chat textarea").fill("half a thought");
  await diff.press("c");
  await page.keyboard.type("Call it later");
  model.reply("Understood.");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByText("Understood.", { exact: true })).toBeVisible();
  expect(JSON.stringify(model.requests.at(-1).body)).toMatch(/user rejected.*fourth.*Call it later/);
  await expect(page.locator(".ide-chat textarea")).toHaveValue("half a thought");

  // The last hunk of a file leads on to the next file, of which only a part is drawn.
  await expect(diff).toHaveAccessibleName("Diff of long.txt");
  expect(await diff.locator(".ide-diff-row").count()).toBeLessThan(400);
  await page.keyboard.press("End");
  await expect(row("line4000 ")).toBeVisible();
  await page.keyboard.press("n");
  await expect(diff).toContainText(`48 × 32 · ${png.length} bytes`);
  await page.keyboard.press("p");
  await page.keyboard.press("p");
  await page.keyboard.press("Shift+A");
  await expect(outcome(page)).toHaveText("Accepted 1 change.");
  expect(await disk()).toBe(crlf({ 2: edits[2], 20: edits[20] }));

  await button(page, /^Undo a\.js/)
    .first()
    .click();
  await expect(outcome(page)).toHaveText("Undid 1 change.");
  expect(await disk()).toBe(crlf({ 20: edits[20] }));
  await button(page, /^Redo a\.js/).click();
  await expect(outcome(page)).toHaveText("Redid 1 change.");
  await button(page, "Reject all").click();
  await page.getByRole("dialog").getByRole("button", { name: "Reject all" }).click();
  await expect(page.getByText("No changes to review")).toBeVisible();
  expect(await disk()).toBe(crlf({ 2: edits[2], 20: edits[20] }));
  expect(Object.keys(await readTree(folder))).toHaveLength(3);
});

test("conflicts are merged by hand or settled for one side", async ({ page, dist, model, tempFolder }) => {
  const folder = await tempFolder({ "a.js": lines({}, "\r\n"), "b.txt": "base\n", "c.txt": "base\n" });
  await openIde(page, dist, model, folder);
  await stage(page, model, [
    ...write("a.js", lines({ 5: "agents();", 30: "onlyAgents();" })),
    ...write("b.txt", "agent\n"),
    ...write("c.txt", "agent\n"),
  ]);
  await writeTree(folder, {
    "a.js": lines({ 5: "mine();", 50: "onlyMine();" }, "\r\n"),
    "b.txt": "mine\n",
    "c.txt": "mine\n",
  });
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(files(page)).toHaveText([/conflict/, /conflict/, /conflict/]);
  await audit(page);

  await button(page, "Merge by hand").click();
  const editor = page.getByRole("textbox", { name: "Merged result" });
  await expect(editor).toBeFocused();
  await expect(button(page, "Save the merge")).toBeDisabled();
  for (let n = 0; n < 4; n++) await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("Shift+End");
  await page.keyboard.type("ours;");
  await files(page).nth(1).click();
  await button(page, "Take the agent's: b.txt").click();
  await expect(outcome(page)).toHaveText("Accepted 1 change.");
  await button(page, "Keep mine: c.txt").click();
  await expect(editor).toContainText("ours;");
  await button(page, "Save the merge").click();
  await expect(outcome(page)).toHaveText("Saved your merge of a.js.");
  await expect(files(page)).toHaveCount(0);
  const merged = lines({ 5: "ours;", 30: "onlyAgents();", 50: "onlyMine();" }, "\r\n");
  expect(await readTree(folder)).toEqual({ "a.js": merged, "b.txt": "agent\n", "c.txt": "mine\n" });
});
