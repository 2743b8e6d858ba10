import { test as withExtension } from "./harness/extension.ts";
import { expect, folderHandle, openIde, test } from "./harness/index.ts";

const counter = {
  "index.html": `<!doctype html><title>Counter</title><h1>Counter</h1><button>Count is 0</button>
<label>Name <input></label><a href="about.html">About</a><script type="module" src="/src/main.ts"></script>`,
  "src/main.ts": `let count: number = 0;
const button = document.querySelector("button");
button.onclick = async () => {
  button.textContent = "Count is " + ++count;
  console.log("counted", count);
  if (count === 2) throw new Error("too many");
};
console.error(await (await fetch("/note.txt")).text());`,
  "public/note.txt": "a note",
  "about.html": "<h1>All about it</h1>",
};

const refOf = (text, name) => new RegExp(`${name}[^\\n]*?ref=([\\w-]+)`).exec(text)[1];
const resultsIn = (model) =>
  model.requests.at(-1).body.messages.flatMap(({ role, content }) => (role === "tool" ? [content] : []));

async function start({ page, open, tempFolder }, files, options, body) {
  await open(body);
  await page.evaluate(
    async ([workspace, options]) => {
      window.asked = [];
      const approve = (request) => asked.push(request) > 0 && !window.refusing;
      window.agent = await Tabkeel.create({ workspace, mode: "act", approve, ...options });
    },
    [await folderHandle(page, await tempFolder(files)), options],
  );
  return (name, args = {}) => page.evaluate(([name, args]) => agent.call(name, args), [name, args]);
}

test("a model sees and operates its page, and reaches no other", async ({ page, open, tempFolder }) => {
  const files = {
    ...counter,
    ".env": "KEY=hunter2",
    "ask.html": `<button onclick="this.textContent = confirm('Sure?')">Delete</button>`,
    "reach.html": `<input autofocus><script>
      for (const get of [() => top.document.title, () => parent.document.title, () => top.localStorage.host]) {
        try { console.log("got", get()); } catch (error) { console.log(error.name); }
      }
      console.log("own", document.cookie, localStorage.host);
      fetch(".env").then((answer) => console.log("env", answer.status));
      document.querySelector("input").focus();
    </script>`,
    "routes.html": `<button>Next</button><h1></h1><script>
      const show = () => (document.querySelector("h1").textContent = "At " + location.pathname + location.search);
      document.querySelector("button").onclick = () => show(history.pushState(null, "", "/next"));
      show();
    </script>`,
    "leave.html": "<script>location = 'about.html'</script>",
  };
  const host = "<h1>The host</h1><input id=own><script>localStorage.host = 1; document.cookie = 'host=1'</script>";
  const call = await start({ page, open, tempFolder }, files, { toolsets: ["files", "code"] }, host);
  const effects = () =>
    page.evaluate(async () => Object.fromEntries((await agent.tools()).map(({ name, effect }) => [name, effect])));
  const frames = page.locator("iframe[src$='preview.html']");
  expect(await effects()).toMatchObject({ preview: "act" });
  expect(await effects()).not.toHaveProperty("page_read");

  await page.evaluate(() => Object.assign(window, { refusing: true }) && 0);
  expect((await call("preview")).error.code).toBe("denied");
  await expect(frames).toHaveCount(0);
  await page.evaluate(() => Object.assign(window, { refusing: false }) && 0);

  await call("edit", { path: "index.html", old_text: "<h1>Counter", new_text: "<h1>Staged" });
  const { data } = await call("preview");
  expect(await page.evaluate(() => asked.at(-1))).toMatchObject({
    effect: "act",
    target: expect.stringContaining("could send out"),
  });
  expect(data.text).toContain('heading "Staged"');
  expect(data.errors).toEqual([{ file: "src/main.ts", line: 8, column: 9, message: "a note" }]);

  const ref = refOf(data.text, "Count is 0");
  expect((await call("page_click", { ref })).data.text).toContain('log: "counted 1" at src/main.ts:5:11');
  const read = (await call("page_read", { outline: true })).data;
  expect(read.url).toBe("index.html");
  expect(read.text).not.toMatch(/counted|The host/);
  const second = await call("page_click", { ref: refOf(read.text, "Count is 1") });
  expect(second.data.text).toMatch(/error: ".*too many" at src\/main.ts:6/);
  expect((await call("page_fill", { ref: refOf(read.text, 'textbox "Name"'), value: "Ada" })).data.text).toContain(
    "Ada",
  );
  expect((await call("page_click", { ref: refOf(read.text, "About") })).data.text).toContain('went to "about.html"');
  await expect.poll(async () => (await call("page_read")).data).toMatchObject({ url: "about.html" });

  const asking = refOf((await call("preview", { path: "ask.html" })).data.text, "Delete");
  expect((await call("page_click", { ref: asking })).data.text).toMatch(/"Sure\?".*declined.*button "false"/s);

  await page.locator("#own").focus();
  const reach = (await call("preview", { path: "reach.html" })).data.text;
  expect(reach).toMatch(/"SecurityError".*"own {2}undefined".*"env 404"/s);
  expect(reach).not.toContain("got");
  await expect(page.locator("#own")).toBeFocused();
  await expect(frames).toHaveCount(1);

  const routed = (await call("preview", { path: "routes.html" })).data.text;
  expect(routed).toContain('"At /"');
  await call("page_click", { ref: refOf(routed, "Next") });
  expect((await call("page_read")).data.text).toContain("At /next");

  expect((await call("preview", { path: "leave.html" })).error.message).toContain("tried to go to an address");
  expect((await call("preview", { path: "src/main.ts" })).error.code).toBe("invalid_arguments");
  expect((await call("preview", { path: "gone.html" })).error.code).toBe("not_found");
  await call("write", { path: "broken.html", content: '<script type="module">\nlet a = ;</script>' });
  expect((await call("preview", { path: "broken.html" })).data.errors).toMatchObject([
    { file: "broken.html", line: 2 },
  ]);
  expect((await call("page_read")).error.code).toBe("not_found");

  await call("preview");
  await page.evaluate(() => agent.close());
  await expect(frames).toHaveCount(0);
});

test("beside the user's page, the tools go to the one used last", async ({ page, open, tempFolder, model }) => {
  const options = { toolsets: ["code", "page"], model: { api: "openai-chat", baseURL: `${model.url}/v1`, id: "m" } };
  const files = { ...counter, "loop.html": "<script>for (;;);</script>", "App.vue": "<template />" };
  const call = await start({ page, open, tempFolder }, files, options, "<h1>The host</h1>");
  const read = async (args) => (await call("page_read", args)).data.text;
  expect(await read()).toContain("The host");
  model.reply({ calls: [{ name: "preview", args: {} }] }, { text: "Seen." });
  await page.evaluate(() => agent.prompt("Look"));
  expect(resultsIn(model)[0]).toContain('"untrusted_origin":"workspace"');
  expect(await read()).toContain("Count is 0");
  expect(await read({ preview: false })).toContain("The host");
  expect(await read()).toContain("The host");
  expect(await read({ preview: true })).toContain("Count is 0");

  // This leaves the compilers' sandbox alive, in the process that is about to hang.
  expect((await call("build", { entry: "App.vue" })).data.errors[0].message).toMatch(/"vue".*install/);
  expect((await call("preview", { path: "loop.html" })).error).toMatchObject({
    code: "timeout",
    hint: expect.stringContaining("endless loop"),
  });
  expect((await call("preview")).data.text).toContain("Count is 0");
  expect((await call("build", { entry: "App.vue" })).data.errors[0].message).toMatch(/"vue".*install/);
});

test("a frame that is not sealed after all runs nothing unasked", async ({ page, open, tempFolder }) => {
  const call = await start({ page, open, tempFolder }, counter, { toolsets: ["code"], sealedPreview: true });
  expect((await call("preview")).data.text).toContain("Count is 0");
  expect(await page.evaluate(() => asked)).toMatchObject([{ tool: "preview", effect: "act" }]);
});

test("in the IDE nothing can leave the page, so nobody is asked", async ({ page, dist, model, tempFolder }) => {
  await openIde(page, dist, model, await tempFolder(counter));
  const turn = async (name, args) => {
    model.reply({ calls: [{ name, args }] }, { text: `Done with ${name}.` });
    await page.getByRole("textbox", { name: "Message" }).fill("Go on");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("log")).toContainText(`Done with ${name}.`, { timeout: 30_000 });
    return resultsIn(model).at(-1);
  };
  const ref = refOf(await turn("preview", {}), "Count is 0");
  expect(await turn("page_click", { ref })).toContain("counted 1");

  const card = page.locator(".tool-card").first();
  await card.locator("summary").getByText("1 error").click();
  await expect(card.getByRole("button", { name: "src/main.ts:8" })).toBeVisible();
});

withExtension("the extension previews too", async ({ extension, model }) => {
  const panel = await extension.panel();
  model.reply(
    { calls: [{ name: "write", args: { path: "index.html", content: "<button>Built here</button>" } }] },
    { calls: [{ name: "preview", args: {} }] },
    { calls: [{ name: "page_read", args: {} }] },
    { text: "It shows." },
  );
  await panel.getByRole("textbox", { name: "Message" }).fill("Try it");
  await panel.keyboard.press("Enter");
  const approval = panel.getByRole("region", { name: "Approval" });
  await expect(approval).toContainText("could send out", { timeout: 30_000 });
  await approval
    .getByRole("button", { name: /^Allow/ })
    .first()
    .click();
  await expect(panel.getByRole("log")).toContainText("It shows.", { timeout: 30_000 });
  expect(resultsIn(model).slice(1)).toEqual(Array(2).fill(expect.stringContaining("Built here")));
});
