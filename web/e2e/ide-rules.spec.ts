import { expectAccessible } from "./harness/accessible.ts";
import { expect, hold, openIde, test } from "./harness/index.ts";

const KEY = "tabkeel-ide:settings";

test("the form shows what a rule matches, an old one that cannot still opens, and a deny holds in mid-run", async ({
  page,
  dist,
  model,
  tempFolder,
}) => {
  const stored = '{"version":1,"policy":[{"action":"deny","path":"/home/ann/project/src"}]}';
  await page.addInitScript(
    ([key, text]) => localStorage.getItem(key) ?? localStorage.setItem(key, text),
    [KEY, stored],
  );
  await openIde(page, dist, model, await tempFolder({ "src/a.ts": "Ada", "b.md": "", "c.js": "", "src/.env": "" }));
  const run = hold();
  const read = { calls: [{ name: "read", args: { path: "src/a.ts" } }] };
  model.reply(read, { ...read, until: run.until }, "Done");
  await page.locator(".ide-chat textarea").first().fill("Read it twice");
  await page.keyboard.press("Enter");
  await expect.poll(() => model.requests.length).toBe(2);

  await expect(page.getByText("Rule 1 does not do what it says")).toBeVisible();
  await page.getByRole("button", { name: "Open settings" }).click();
  const main = page.locator(".ide-settings");
  const [first, second] = [1, 2].map((number) => main.getByRole("group", { name: `Rule ${number}` }));
  const press = (name: string) => main.getByRole("button", { name, exact: true }).click();
  await expect(first).toContainText("from the top of the workspace");
  await first.getByLabel("Path").fill("*.ts, *.md");
  await first.getByLabel("Tool").fill("peruse");
  await press("Save");
  await expect(main.getByRole("alert")).toContainText("Rule 1: No tool has that name");
  await first.getByLabel("Tool").fill("read_file");
  await expect(first).toContainText("Tools: readFiles now: b.md, src/a.ts");
  await press("Add rule");
  await second.getByLabel("Path").fill("**/.env");
  await expect(second).toContainText("It opens protected files: src/.env");
  await press("Save");
  await expect(main.getByRole("status").filter({ hasText: "Saved" })).toBeVisible();
  await expectAccessible(page, { parts: [".ide-settings"], serious: true });

  run.release();
  await expect.poll(() => model.requests.length).toBe(3);
  const results = model.requests[2].body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  expect(results).toEqual([expect.stringContaining("Ada"), expect.stringContaining("denied")]);
});
