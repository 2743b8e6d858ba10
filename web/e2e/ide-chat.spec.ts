import { join } from "node:path";
import { expectAccessible } from "./harness/accessible.ts";
import { dropFolder, expect, hold, openIde, test } from "./harness/index.ts";

const chat = (page) => page.getByRole("region", { name: "Agent", exact: true });
const button = (page, name) => chat(page).getByRole("button", { name, exact: true });
const box = (page) => page.getByRole("textbox", { name: "Message" });
const log = (page) => page.getByRole("log", { name: "Conversation" });
const options = (page) => page.getByRole("listbox", { name: "Suggestions" }).getByRole("option");
const sent = (model) => JSON.stringify(model.requests.at(-1).body.messages);

async function say(page, text, key = "Enter") {
  await box(page).fill(text);
  await box(page).press(key);
}

test("a message takes mentions, pictures and files, and its run is steered and followed up", async ({
  page,
  dist,
  model,
  tempFolder,
}) => {
  const folder = await tempFolder({
    "docs/my notes.md": "Notes\n",
    "sum.js": "export const sum = (a, b) => a - b;\n",
    "sum.test.js": 'import { sum } from "./sum.js";\ntest("adds", () => expect(sum(1, 2)).toBe(3));\n',
    ".agents/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies the code\n---\nTidy up.\n",
  });
  await openIde(page, dist, model, folder);

  await test.step("an IME's Enter neither picks nor sends", async () => {
    await box(page).fill("Read @");
    const ime = await page.context().newCDPSession(page);
    await ime.send("Input.imeSetComposition", { text: "myno", selectionStart: 4, selectionEnd: 4 });
    await expect(options(page)).toHaveText([/my notes\.md/]);
    await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
    await ime.send("Input.insertText", { text: "myno" });
    await expect(box(page)).toHaveValue("Read @myno");
    await expect(box(page)).toHaveAttribute("aria-activedescendant", await options(page).getAttribute("id"));
    await expectAccessible(page, { parts: [".ide-chat-pane"], serious: true });
    await box(page).press("Enter");
    await expect(box(page)).toHaveValue('Read @"docs/my notes.md" ');
    expect(model.requests).toEqual([]);
  });

  await dropFolder(page, join(await tempFolder({ "data.csv": "a,b\n" }), "data.csv"), box(page));
  await box(page).evaluate(async (element) => {
    const canvas = new OffscreenCanvas(40, 30);
    canvas.getContext("2d").fillRect(5, 5, 30, 20);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], "image.png", { type: "image/png" }));
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await expect(page.getByRole("img", { name: "image.png" })).toBeVisible();

  const { until, release } = hold();
  const fix = { name: "edit", args: { path: "sum.js", old_text: "a - b", new_text: "a + b" } };
  const calls = [{ name: "read", args: { path: "sum.js" } }, { name: "test" }, fix];
  model.reply({ text: "Looking", until, calls }, "Now:\n\n```js\na + b\n```\n", "Followed up");
  await box(page).press("Enter");
  await expect(log(page).locator(".attached")).toHaveText([
    "assets://data.csv",
    "assets://image.png",
    "docs/my notes.md",
  ]);
  await expect(log(page).getByRole("img", { name: "Attached picture" })).toBeVisible();
  await expect(log(page)).toContainText("Looking");
  await say(page, "Afterwards this", "Alt+Enter");
  await say(page, "Mind the sign");
  await expect(page.locator(".queued")).toContainText(["when the agent is done", "next step"]);
  release();
  await expect(log(page)).toContainText(/Mind the sign.*Now:.*Afterwards this.*Followed up/s, { timeout: 30_000 });

  await test.step("cards tell the outcome and lead to the file, the code and the review", async () => {
    await log(page).getByText("1 failed, 0 passed").click();
    await expect(page.getByRole("figure", { name: "Result" })).toContainText("FAIL sum.test.js > adds");
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"], { origin: dist.url });
    await button(page, "Copy").click();
    await expect(button(page, "Copied")).toBeVisible();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("a + b");
    await log(page).locator(".file-link").first().click();
    await expect(page.getByRole("tab", { name: /sum\.js/ })).toBeVisible();
    await button(page, "Review 1 change").click();
    await expect(page.getByRole("button", { name: /^Accept all/ }).first()).toBeVisible();
  });

  await test.step("commands and skills", async () => {
    await say(page, "/plan");
    await expect(button(page, "Plan")).toHaveAttribute("aria-pressed", "true");
    await box(page).fill("/act");
    await box(page).dispatchEvent("keydown", { key: "Enter" });
    await expect(box(page)).toHaveValue("/act");
    await box(page).fill("/ti");
    await expect(options(page)).toHaveText([/tidy.*Tidies the code/]);
    await box(page).press("Tab");
    model.reply("Tidied");
    await box(page).pressSequentially("all\n");
    await expect(log(page)).toContainText("Tidied");
    expect(sent(model)).toContain('Use the skill \\"tidy\\". all');
    await expect(button(page, "Plan")).toHaveAttribute("aria-pressed", "true");
    await expect(button(page, "Stop")).toBeHidden();
    await say(page, "/new Half a thought");
    await expect(log(page)).toBeEmpty();
    await page.reload();
    await expect(box(page)).toHaveValue("Half a thought");
  });
});

test("a rule's approval is in words", async ({ page, open, model }) => {
  await open("<tabkeel-agent></tabkeel-agent>");
  await page.locator("tabkeel-agent").evaluate((element, model) => {
    element.options = { model, policy: [{ action: "ask", path: "src/{a,b}", effect: "write" }] };
  }, model.config);
  model.reply({ calls: [{ name: "write", args: { path: "src/a", content: "x" } }] });
  await say(page, "Write");
  await expect(page.getByRole("region", { name: "Approval" })).toContainText("A rule asks before changing src/{a,b}.");
});

test("2,000 messages keep the DOM bounded, and a long reply is drawn whole", async ({
  page,
  dist,
  model,
  tempFolder,
}) => {
  await openIde(page, dist, model, await tempFolder({ "a.txt": "a" }));
  const messages = Array.from({ length: 2000 }, (_, n) => ({
    id: `m${n}`,
    role: n % 2 ? "assistant" : "user",
    content: [{ type: "text", text: `Message ${n}.` }],
  }));
  const file = { type: "tabkeel-conversation", format: 1, title: "Long", created: 1, messages };
  await say(page, "/history");
  await chat(page)
    .locator("input[accept]")
    .setInputFiles({ name: "long.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(file)) });
  await chat(page).getByRole("button", { name: /^Long/ }).click();
  await expect(log(page).getByText("Message 1999.")).toBeInViewport();

  await log(page).getByText("Message 1999.").hover();
  await expect(async () => {
    await page.mouse.wheel(0, -3000);
    expect(await log(page).getByText("Message 1750.").count()).toBe(1);
  }).toPass({ intervals: [30] });
  expect(await log(page).locator(".message").count()).toBeLessThanOrEqual(150);
  await button(page, "Jump to the latest").click();
  await expect(log(page).getByText("Message 1999.")).toBeInViewport();

  const lines = Array.from({ length: 400 }, (_, n) => `line number ${n}`);
  const each = (draw) => lines.map(draw).join("\n");
  const text = `[far][1]\n\n${each((line, n) => `${n + 1}. ${line}`)}\n\n|a|\n|-|\n${each((line) => `|${line}|`)}\n\n\`\`\`\n${each((line) => line)}\n\`\`\`\n\nThe end\n\n[1]: http://127.0.0.1/far`;
  model.reply({ text: text.match(/.{1,300}/gs) });
  await say(page, "More");
  const reply = log(page).locator(".markdown").last();
  await expect(reply.getByRole("link")).toHaveText("far");
  await expect(reply.getByText("The end")).toBeInViewport();
  expect(await reply.locator("li").allTextContents()).toEqual(lines);
  expect(
    await reply
      .locator("ol")
      .last()
      .evaluate((list) => list.start + list.children.length),
  ).toBe(401);
  expect(await reply.locator("td").allTextContents()).toEqual(lines);
  expect(await reply.locator("pre").textContent()).toBe(`${lines.join("\n")}\n`);
});

test("a test card reads as a pass only after a whole run", async ({ page, dist, model, tempFolder }) => {
  const whole = 'test("holds", () => expect(1).toBe(1));\n';
  const folder = await tempFolder({
    "whole/a.test.js": whole,
    "skipped/a.test.js": 'test.skip("waits", () => {});\n',
    "part/package.json": JSON.stringify({ scripts: { test: "mocha && karma start" } }),
    "part/test/a.js": 'it("holds", () => {});\n',
  });
  await openIde(page, dist, model, folder);
  model.reply({ calls: ["whole", "skipped", "part"].map((path) => ({ name: "test", args: { path } })) }, "Ran");
  await say(page, "Run them");
  const cards = log(page).locator(".tool-card");
  await expect(cards.locator(".danger")).toHaveText(["No test ran", "Incomplete: 1 passed"]);
  await expect(cards.filter({ has: page.getByRole("img", { name: "done" }) })).toContainText(["1 passed"]);
  await expect(cards.getByRole("img", { name: "done" })).toHaveCount(1);
});
