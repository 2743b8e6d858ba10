import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expectAccessiblePanel } from "./harness/accessible.ts";
import { dropFolder, expect, hold, readTree, test } from "./harness/index.ts";

const tag = (model, more = "") =>
  `<main><h1>Host</h1><tabkeel-agent api="openai-chat" base-url="${model.config.baseURL}" model="scripted" ${more}></tabkeel-agent></main>`;
const button = (page, name) => page.getByRole("button", { name, exact: true });
const box = (page) => page.getByRole("textbox", { name: "Message" });
const log = (page) => page.getByRole("log");
const write = (path, content) => ({ name: "write", args: { path, content } });

async function say(page, text) {
  await box(page).fill(text);
  await box(page).press("Enter");
}

async function giveFolder(page, folder) {
  await dropFolder(page, folder, page.getByRole("tabpanel"));
  await expect(button(page, folder.split(/[\\/]/).at(-1))).toBeVisible();
}

/** Gives the panel a tool that needs approval, and counts its runs in `window.sent`. */
async function addSendTool(page) {
  await page.locator("tabkeel-agent").evaluate((element) => {
    window.sent = 0;
    const tool = { name: "send_mail", description: "Sends mail", inputSchema: { type: "object" } };
    element.options = { tools: [{ ...tool, execute: () => ({ sent: ++window.sent }) }] };
  });
}

test("a first visit loads no wasm, asks for a model, and remembers it", async ({ page, open, dist, model }) => {
  await open("<tabkeel-agent></tabkeel-agent>");
  await say(page, "Hello");
  await expect(page.getByRole("alert")).toContainText("No model yet");
  expect(dist.requests).not.toContain("/tabkeel.wasm");

  await button(page, "Model settings").click();
  await page.getByLabel("Base URL").fill("ftp://127.0.0.1/v1");
  await page.getByLabel("Model", { exact: true }).fill("scripted");
  await page.getByLabel("API key").fill("wrong-secret");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("The base URL is not");
  await page.getByLabel("Base URL").fill(model.config.baseURL);
  await page.getByLabel("Base URL").press("Enter");

  model.reply({ status: 401, text: "Incorrect API key provided" }, { status: 405 }, "Hello to you");
  await expect(box(page)).toHaveValue("Hello");
  await box(page).press("Enter");
  await expect(log(page).getByRole("alert")).toContainText("Incorrect API key");
  await button(page, "Model settings").click();
  await page.getByLabel("API key").fill("right-secret");
  await button(page, "Save").click();
  await button(page, "Try again").click();
  await expect(log(page)).toContainText("Check the base URL and the API.");
  await button(page, "Try again").click();
  await expect(log(page)).toContainText("Hello to you");
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([
    "Bearer wrong-secret",
    "Bearer right-secret",
    "Bearer right-secret",
  ]);

  await page.reload();
  await page.getByRole("tab", { name: "Model settings" }).click();
  await expect(page.getByLabel("Base URL")).toHaveValue(model.config.baseURL);
  await expect(page.getByLabel("API key")).toHaveValue("");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("secret");
});

test("the host's key and headers do not follow a base URL that the user types", async ({ page, open, model }) => {
  await open(tag(model));
  await page.locator("tabkeel-agent").evaluate((element) => {
    element.options = { model: { apiKey: "host-key", headers: { "X-Team": "blue" } } };
  });
  model.reply("First", "Second");
  await say(page, "One");
  await expect(log(page)).toContainText("First");
  await page.getByRole("tab", { name: "Model settings" }).click();
  await page.getByText("Change it for this visit").click();
  await page.getByLabel("Base URL").fill(`${model.url}/other/v1`);
  await button(page, "Save").click();
  await say(page, "Two");
  await expect(log(page)).toContainText("Second");
  expect(model.requests.map(({ headers }) => [headers.authorization, headers["x-team"]])).toEqual([
    ["Bearer host-key", "blue"],
    [undefined, undefined],
  ]);
});

test("Markdown streams under a strict CSP with Trusted Types, loads nothing and makes no control", async ({
  page,
  open,
  dist,
  site,
  model,
}) => {
  const csp = `default-src 'none'; img-src *; script-src ${dist.url} 'wasm-unsafe-eval'; worker-src blob:; connect-src ${dist.url} ${model.url}; require-trusted-types-for 'script'`;
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => console.error(`CSP ${event.violatedDirective}`)),
  );
  const violations = [];
  page.on("console", (message) => message.text().startsWith("CSP ") && violations.push(message.text()));
  await open(tag(model), { "Content-Security-Policy": csp });
  const { until, release } = hold();
  const text = [
    "# Title\n\nSome **bold** & `a < b`.\n\n3. three\n\n4. four\n\n| a | b |\n|--|--:|\n| 1 | 2 |\n\n```\n<b>\n\ncode\n```\n\n",
    `![chart](${site.url}/leak.png) <img src="${site.url}/leak.png"> [run](javascript:void(0)) [here](/leak)\n\n`,
    '<button class="button primary" style="position:fixed">Allow</button>\n\n- [x] done\n\n[docs][1]\n\nEnd\n\n[1]: http://127.0.0.1/docs',
  ].join("");
  model.reply({ text: [...text], until });
  await say(page, "Show <b>me</b>");
  await expect(log(page)).toContainText("End");
  await expect(button(page, "Stop")).toBeVisible();
  release();
  await expect(button(page, "Stop")).toBeHidden();

  await expect(log(page)).toContainText("Show <b>me</b>");
  await expect(log(page).locator("strong")).toHaveText("bold");
  await expect(log(page).locator("ol[start='3'] > li")).toHaveText(["three", "four"]);
  await expect(log(page).locator("td")).toHaveText(["1", "2"]);
  await expect(log(page).locator("pre")).toHaveText("<b>\n\ncode\n");
  await expect(log(page)).toContainText('<button class="button primary"');
  // The code block's copy button is the panel's own.
  await expect(log(page).locator(".markdown :is(img, button, input, [class], [style])")).toHaveClass(["code", "copy"]);
  await expect(log(page).getByRole("link")).toContainText(["Image: chart", "docs"]);
  await expect(log(page).locator("a[href]:not([href^='http://'])")).toHaveCount(0);
  expect(site.requests).not.toContain("/leak.png");
  expect(violations).toEqual([]);
});

test("a retry takes back the text that came before it", async ({ page, open, site }) => {
  const [cut, second] = [hold(), hold()];
  const chunk = (content, finish_reason = null) =>
    `data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason }] })}\n\n`;
  let attempts = 0;
  site.route("/v1/chat/completions", async (_, response) => {
    const first = ++attempts === 1;
    response.writeHead(200, { "Content-Type": "text/event-stream" }).write(chunk(first ? "Void words" : "Good words"));
    await (first ? cut : second).until;
    response.end(first ? "" : `${chunk("", "stop")}data: [DONE]\n\n`);
  });
  await open('<tabkeel-agent api="openai-chat" base-url="/v1" model="m"></tabkeel-agent>');
  await say(page, "Go");
  await expect(log(page)).toContainText("Void words");
  cut.release();
  await expect(log(page).locator(".markdown")).toHaveText("Good words");
  second.release();
});

test("typing during a run steers it, Stop gives back what was not sent, and IME does not send", async ({
  page,
  open,
  model,
}) => {
  await open(tag(model));
  const input = await page.context().newCDPSession(page);
  await box(page).focus();
  await input.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await input.send("Input.insertText", { text: "你好" });
  await expect(box(page)).toHaveValue("你好");

  const first = hold();
  model.reply(
    { text: "Looking", until: first.until, calls: [{ name: "ls" }] },
    { text: "Turning", until: hold().until },
  );
  await box(page).press("Enter");
  await expect(log(page)).toContainText("Looking");
  await say(page, "Go left");
  await expect(page.getByText("Queued")).toBeVisible();
  first.release();
  await expect(log(page)).toContainText("Turning");
  expect(JSON.stringify(model.requests[1].body.messages.at(-1))).toContain("Go left");
  await expect(page.getByText("Queued")).toBeHidden();

  await say(page, "Go right");
  await box(page).press("Escape");
  await expect(log(page)).toContainText("Stopped");
  await expect(box(page)).toHaveValue("Go right");
  await expect.poll(() => model.requests[1].aborted).toBe(true);
});

test("a message that crosses the end of a run is still answered", async ({ page, open, model }) => {
  await open(tag(model));
  await page.locator("tabkeel-agent").evaluate(async (element) => {
    const agent = await element.agent;
    const { steer } = agent;
    agent.steer = (text) => agent.abort().then(() => steer(text));
  });
  model.reply({ text: "Looking", until: hold().until }, "Going left");
  await say(page, "Go");
  await expect(log(page)).toContainText("Looking");
  await say(page, "Left");
  await expect(log(page)).toContainText("Going left");
  expect(JSON.stringify(model.requests[1].body.messages.at(-1))).toContain("Left");
  await expect(page.getByText("Queued")).toBeHidden();
});

test("only a person's click approves, accepts or changes the mode", async ({ page, open, model, tempFolder }) => {
  const folder = await tempFolder();
  const scripted = (name) => button(page, name).evaluate((element) => element.click());
  await open(tag(model, 'mode="plan"'));
  await addSendTool(page);
  await giveFolder(page, folder);
  const mode = () =>
    page.locator("tabkeel-agent").evaluate(async (element) => (await (await element.agent).state()).mode);
  await scripted("Act");
  expect(await mode()).toBe("plan");
  await button(page, "Act").click();
  await expect.poll(mode).toBe("act");

  const mail = (to) => ({ name: "send_mail", args: { to } });
  model.reply({ calls: [write("a.txt", "a\n"), mail("first"), mail("second\u202e"), mail("third")] });
  await say(page, "Send them");
  const approval = page.getByRole("region", { name: "Approval" });
  await expect(approval).toContainText(/send_mail.*Effect.*first/s);
  await expect(approval).not.toContainText("Reason");
  await scripted("Allow");
  await button(page, "Deny").click();
  await expect(approval).toContainText("second‹U+202E›");
  await button(page, "Allow").press("Enter");
  await expect(approval).toContainText("third");
  await button(page, "Stop").click();
  await expect(approval).toBeHidden();
  expect(await page.evaluate(() => window.sent)).toBe(1);
  await expect(log(page).locator("summary")).toContainText(["write", "denied", "send_mail", "interrupted"]);

  await button(page, "Review 1 change").click();
  await scripted("Accept all");
  await scripted("Accept a.txt");
  await button(page, "Reject all").click();
  await expect(page.getByText("Rejected 1 change.")).toBeVisible();
  expect(await readTree(folder)).toEqual({});
});

test("changes survive a reload, and are reviewed file by file", async ({ page, open, model, tempFolder }) => {
  const code = Array.from({ length: 12 }, (_, n) => `const v${n} = ${n};\n`).join("");
  const files = { "a.txt": "one\ntwo\n", "b.txt": "b\n", "c.txt": "c\n", "d.js": code };
  const folder = await tempFolder(files);
  await open(tag(model));
  await giveFolder(page, folder);
  const calls = [
    write("a.txt", "one\n<i>2</i>\n"),
    write("b.txt", "B\n"),
    write("c.txt", "C\n"),
    write("d.js", "// rest of the code unchanged\n"),
  ];
  model.reply({ calls: calls.map(({ args: { path } }) => ({ name: "read", args: { path } })) }, { calls }, "Done");
  await say(page, "Edit");
  await expect(button(page, "Review 4 changes")).toBeVisible();
  await writeFile(join(folder, "c.txt"), "mine\n");

  await page.reload();
  await button(page, "Review 4 changes").click();
  await expect(page.getByRole("table", { name: "Diff of a.txt" }).getByRole("row")).toHaveText([
    "11 one",
    "2-two",
    "2+<i>2</i>",
  ]);
  await expect(page.getByRole("listitem").filter({ hasText: "c.txt" })).toContainText("conflict");
  await expect(page.getByRole("listitem").filter({ hasText: "d.js" }).locator(".warning")).toBeVisible();
  await button(page, "Accept a.txt").click();
  await expect(page.getByText("Accepted 1 change.")).toBeVisible();
  expect(await readTree(folder)).toEqual({ ...files, "a.txt": "one\n<i>2</i>\n", "c.txt": "mine\n" });
  await button(page, "Reject d.js").press("Enter");
  await expect(page.getByText("Rejected 1 change.")).toBeVisible();
  await expect(button(page, "Reject c.txt")).toBeFocused();
  await button(page, "Accept all").click();
  await expect(page.getByRole("alert")).toContainText("c.txt changed");
  expect(await readTree(folder)).toEqual({
    "a.txt": "one\n<i>2</i>\n",
    "b.txt": "B\n",
    "c.txt": "mine\n",
    "d.js": code,
  });

  await giveFolder(page, await tempFolder({}, "other"));
  await expect(page.getByText("No changes to review")).toBeVisible();
  await giveFolder(page, folder);
  await expect(button(page, "Reject c.txt")).toBeVisible();
});

test("a big review is drawn a page at a time", async ({ page, open, model }) => {
  await open(tag(model));
  await page.locator("tabkeel-agent").evaluate(async (element) => {
    const agent = await element.agent;
    await agent.call("write", { path: "a.txt", content: "line\n".repeat(20_000) });
    const patch = Array.from({ length: 59 }, (_, n) => `--- /dev/null\n+++ b/f${n}.txt\n@@ -0,0 +1 @@\n+x\n`).join("");
    await agent.call("patch", { patch });
  });
  await button(page, "Review 60 changes").click();
  await expect(page.locator("tr")).toHaveCount(300);
  await expect(page.locator(".change")).toHaveCount(50);
  await button(page, "Show more · 19,700 lines left").click();
  await button(page, "Show more · 10 files left").click();
  await expect(page.locator("tr")).toHaveCount(600);
  await expect(page.locator(".change")).toHaveCount(60);
});

test("picked, dropped and pasted files go to assets and with the next prompt only", async ({
  page,
  open,
  model,
  tempFolder,
}) => {
  const folder = await tempFolder({ "dropped.csv": "a,b\n1,2\n" });
  await open(tag(model));
  await page
    .locator("input[type=file]")
    .setInputFiles(
      ["kept.txt", "removed.txt"].map((name) => ({ name, mimeType: "text/plain", buffer: Buffer.from(name) })),
    );
  await dropFolder(page, join(folder, "dropped.csv"), page.getByRole("tabpanel"));
  await box(page).evaluate(async (element) => {
    const canvas = new OffscreenCanvas(2, 2);
    canvas.getContext("2d");
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], "image.png", { type: "image/png" }));
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await button(page, "Remove removed.txt").click();
  model.reply({ calls: [{ name: "read", args: { path: "assets://dropped.csv" } }] }, "Seen");
  await say(page, "Look");
  await expect(log(page)).toContainText("Seen");
  await expect(log(page).locator(".attached")).toHaveText([
    "assets://kept.txt",
    "assets://dropped.csv",
    "assets://image.png",
  ]);
  await expect(page.getByRole("list", { name: "Attachments" })).toBeHidden();
  expect(JSON.stringify(model.requests[0].body)).toContain("data:image/png;base64,");
  await log(page).locator("summary").click();
  await expect(page.getByRole("figure", { name: "Result" })).toContainText("1,2");
});

test("a missing wasm file and a wrong attribute are explained, and the message is kept", async ({
  page,
  open,
  dist,
  model,
}) => {
  const wasm = await readFile(new URL("../../dist/tabkeel.wasm", import.meta.url));
  dist.route("/tabkeel.wasm", (_, response) => response.writeHead(404).end());
  await open(tag(model, 'toolsets="flies"'));
  await say(page, "Hello");
  await expect(page.getByRole("alert")).toContainText("tabkeel.wasm");
  await expect(box(page)).toHaveValue("Hello");

  dist.add("/tabkeel.wasm", wasm);
  await box(page).press("Enter");
  await expect(page.getByRole("alert")).toContainText("flies");
  await page.locator("tabkeel-agent").evaluate((element) => element.setAttribute("toolsets", "files, history"));
  model.reply("Here now");
  await box(page).press("Enter");
  await expect(log(page)).toContainText("Here now");
});

test("a refused folder is explained, and a lapsed one is renewed by one click", async ({
  page,
  open,
  model,
  tempFolder,
}) => {
  // A headless browser shows no permission prompt, so its answers are stood in for.
  await page.addInitScript(() => {
    FileSystemHandle.prototype.queryPermission = async () => "prompt";
    FileSystemHandle.prototype.requestPermission = async () => sessionStorage.answer ?? "denied";
  });
  await open(tag(model));
  await dropFolder(page, await tempFolder(), page.getByRole("tabpanel"));
  await expect(page.getByRole("alert")).toContainText("permission to edit “project”");
  await page.evaluate(() => {
    sessionStorage.answer = "granted";
  });
  await button(page, "Try again").click();
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain("project");

  await page.reload();
  await button(page, "Reopen").click();
  await expect(button(page, "project")).toBeVisible();
  await button(page, "Close folder").click();
  await expect(button(page, "Open folder")).toBeVisible();
});

test("every view passes axe in light and dark, and the tabs work by keyboard", async ({
  page,
  open,
  model,
  tempFolder,
}) => {
  await open(tag(model));
  await addSendTool(page);
  await expect(box(page)).toBeVisible();
  await expectAccessiblePanel(page);

  await giveFolder(page, await tempFolder({ "src/a.txt": "one\ntwo\n" }));
  const calls = [
    write("src/a.txt", "one\n2\n"),
    write("new.txt", "x\n"),
    { name: "read", args: { path: "none" } },
    { name: "send_mail", args: { to: "x" } },
  ];
  model.reply(
    { text: "### Plan\n\nSee [this](http://127.0.0.1/) and `that`.\n\n```\ncode\n```", calls },
    { status: 401 },
  );
  await say(page, "Go");
  await expect(button(page, "Allow")).toBeVisible();
  await log(page).locator("summary").nth(2).click();
  await expectAccessiblePanel(page);
  await button(page, "Allow").click();
  await expect(page.getByRole("alert")).toBeVisible();
  await expectAccessiblePanel(page);

  await page.getByRole("tab", { name: "Chat" }).press("ArrowRight");
  await expect(button(page, "Accept all")).toBeVisible();
  await expectAccessiblePanel(page);
  await page.keyboard.press("End");
  await page.getByText("Change it for this visit").press("Enter");
  await expect(page.getByLabel("API key")).toBeVisible();
  await expectAccessiblePanel(page);
});
