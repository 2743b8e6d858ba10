import { readFile } from "node:fs/promises";
import { expectAccessiblePanel } from "./harness/accessible.ts";
import { expect, hold, test } from "./harness/index.ts";

const tag = (model, more = "") =>
  `<main><h1>Host</h1><tabkeel-agent base-url="${model.config.baseURL}" model="scripted" ${more}></tabkeel-agent></main>`;
const button = (page, name) => page.getByRole("button", { name, exact: true });
const box = (page) => page.getByRole("textbox", { name: "Message" });
const log = (page) => page.getByRole("log");
const call = (name, args) => ({ calls: [{ name, args }] });
const browse = (page) => page.getByTitle("All conversations").click();
const saved = (page) => page.getByRole("list", { name: "Conversations" }).getByRole("listitem");

async function say(page, text) {
  await box(page).fill(text);
  await box(page).press("Enter");
}

async function downloaded(page, control) {
  const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFile(await file.path());
}

test.beforeEach(({ page }) => page.setViewportSize({ width: 376, height: 780 }));

test("a reload in mid-run draws the conversation in its mode, and Resume goes on", async ({ page, open, model }) => {
  const cut = hold();
  await open(tag(model, 'mode="act"'));
  await button(page, "Plan").click();
  const todos = [
    { text: "Read the notes", status: "done" },
    { text: "Sum them up", status: "doing" },
  ];
  model.reply(call("todo", { todos }), call("read", { path: "none.txt" }), { text: "Half", until: cut.until });
  await say(page, "Sum up my notes");
  await expect(log(page)).toContainText("Half");

  await page.reload();
  cut.release();
  await expect(log(page).locator(".user")).toHaveText("Sum up my notes");
  await expect(log(page).locator("summary")).toHaveText(["todo", /read.*none.txt.*not found/]);
  await expect(button(page, "Plan")).toHaveAttribute("aria-pressed", "true");
  await page.getByText("1 of 2 done").click();
  await expect(page.getByRole("list", { name: "To do" })).toContainText("Read the notes");
  await expectAccessiblePanel(page);
  model.reply("All of it");
  await button(page, "Resume").click();
  await expect(log(page)).toContainText("All of it");
  await expect(button(page, "Resume")).toBeHidden();

  await page.getByRole("tab", { name: "Audit log" }).click();
  const rows = page.getByRole("tabpanel").locator("summary");
  await expect(rows).toHaveText([/^read/, /^todo/]);
  await page.getByLabel("Filter").fill("NONE.txt");
  await rows.click();
  await expect(page.getByRole("tabpanel")).toContainText("Callermodel");
  await expectAccessiblePanel(page);
  const lines = String(await downloaded(page, button(page, "Export"))).trim();
  expect(lines.split("\n").map((line) => JSON.parse(line).outcome)).toEqual(["ok", "not_found"]);
});

test("conversations are started, renamed, forked, exported, deleted and imported", async ({ page, open, model }) => {
  await open(tag(model));
  model.reply("Oslo", "Rome");
  await say(page, "North");
  await expect(log(page)).toContainText("Oslo");
  await expect(button(page, "Stop")).toBeHidden();
  await button(page, "New conversation").click();
  await expect(log(page)).toBeEmpty();
  await say(page, "South");
  await expect(log(page)).toHaveText(/^SouthRome\s*$/);

  await browse(page);
  await button(page, "Actions for North").click();
  await button(page, "Rename").click();
  await page.getByLabel("Title", { exact: true }).fill("Norway");
  await page.keyboard.press("Enter");
  await button(page, "Actions for Norway").click();
  await expectAccessiblePanel(page);
  const buffer = await downloaded(page, button(page, "Export"));
  await button(page, "Fork").click();
  await expect(log(page)).toContainText("Oslo");
  await browse(page);
  await expect(saved(page)).toHaveCount(3);

  const current = saved(page).filter({ has: page.locator('[aria-current="true"]') });
  await current.getByRole("button", { name: "Actions" }).click();
  await button(page, "Delete…").click();
  await button(page, "Delete").click();
  await expect(saved(page)).toHaveCount(2);
  await expect(current).toHaveCount(0);
  const picker = page.locator('input[type="file"]');
  await picker.setInputFiles({ name: "bad.json", mimeType: "application/json", buffer: Buffer.from("[1") });
  await expect(page.getByRole("alert")).toContainText("“bad.json” was not imported");
  await picker.setInputFiles({ name: "trip.json", mimeType: "application/json", buffer });
  await expect(saved(page)).toHaveCount(3);
  await saved(page)
    .getByRole("button", { name: /^South/ })
    .click();
  await expect(log(page)).toContainText("Rome");
  await page.reload();
  await expect(log(page)).toContainText("Rome");
  await page.locator("tabkeel-agent").evaluate((element) => element.setAttribute("conversation", "other"));
  await expect(log(page)).toBeEmpty();
});

test("a second tab follows along, keeps its text, and takes over", async ({ page, context, open, model }) => {
  const never = hold();
  await open(tag(model, 'conversation="shared"'));
  const second = await context.newPage();
  await second.goto(page.url());
  await second.locator("tabkeel-agent").evaluate((element) => element.agent.then(() => {}));
  model.reply(call("read", { path: "a.txt" }), { text: "Half", until: never.until }, "Taken over");
  await say(page, "From the first");
  await expect(log(second)).toContainText(/From the first.*a.txt.*not found/s);
  await expect(second.getByRole("status")).toContainText("another tab");
  await say(second, "From the second");
  await expect(second.getByRole("alert")).toContainText("The conversation is busy");
  await expect(box(second)).toHaveValue("From the second");

  await page.close();
  await button(second, "Resume").click();
  await expect(log(second)).toContainText("Taken over");
  never.release();
});

test("only a person answers a question or approves a plan", async ({ page, open, model }) => {
  await open(tag(model, 'mode="plan"'));
  const ask = call("ask_user", { question: "Which colour suits the header?", options: ["Teal", "Amber"] });
  const plan = call("propose_plan", { plan: "### Steps\n\n1. Edit `app.css`\n2. Check the **contrast**" });
  model.reply(ask, ask, plan, plan, "Under way");
  await say(page, "Restyle it");
  await button(page, "Amber").evaluate((element) => element.click());
  await expectAccessiblePanel(page);
  await button(page, "Teal").click();
  await expect(log(page).getByRole("img", { name: "done" })).toHaveCount(1);
  await page.getByLabel("Your answer").fill("Navy");
  await page.keyboard.press("Enter");

  await expect(page.getByRole("region", { name: "Proposed plan" }).locator("li")).toHaveCount(2);
  await button(page, "Approve").evaluate((element) => element.click());
  await expectAccessiblePanel(page);
  await button(page, "Keep planning").click();
  await expect.poll(() => model.requests.length).toBe(4);
  await expect(button(page, "Plan")).toHaveAttribute("aria-pressed", "true");
  await button(page, "Approve").click();
  await expect(log(page)).toContainText("Under way");
  await expect(button(page, "Act")).toHaveAttribute("aria-pressed", "true");
  const results = model.requests[2].body.messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => content)).toEqual([
    expect.stringContaining("Teal"),
    expect.stringContaining("Navy"),
  ]);
});

test("a sub-agent asks in its own name, and is stopped and resumed", async ({ page, open, model }) => {
  await open(tag(model));
  await page.locator("tabkeel-agent").evaluate((element) => {
    element.options = { tools: [{ name: "send_mail", execute: () => ({}) }] };
  });
  model.reply(call("subagent", { task: "Mail the team" }), call("send_mail", { to: "team" }), "It was stopped");
  await say(page, "Tell everyone");
  await expect(page.getByRole("region", { name: "Approval" })).toContainText("Sub-agentMail the team");
  await expectAccessiblePanel(page);
  await button(page, "Stop sub-agent: Mail the team").click();
  await expect(log(page)).toContainText("It was stopped");
  await expect(button(page, "Allow")).toBeHidden();

  await page.reload();
  model.reply("Nothing more to send");
  await button(page, "Resume sub-agent: Mail the team").click();
  await expect(page.getByText("1 done")).toBeVisible();
});
