import { expect, hold, test, webMCP } from "./harness/index.ts";

const call = (name, args = {}) => ({ calls: [{ name, args }] });
const lastRequest = (model) => JSON.stringify(model.requests.at(-1).body.messages).replaceAll('\\"', '"');

for (const native of [true, false]) {
  test(`forms wait, keep secrets and let go: native ${native}`, async ({ context, ownBrowser, dist, site }) => {
    const page = await (native ? await ownBrowser([webMCP]) : context).newPage();
    const html = `<!doctype html><script src="${dist.url}/tabkeel.js"></script>
      <form id="note" toolname="note" tooldescription="Note"><input name="text"><button>Save</button></form>
      <form id="quick" toolname="quick" tooldescription="Quick" toolautosubmit><input name="mail" type="email"></form>
      <form id="login" toolname="login" tooldescription="Log in" toolautosubmit>
        <input name="user"><input name="word" type="password" value='s3 "cr&t'><input name="code" autocomplete="one-time-code" value="481516"><button>Log in</button></form>
      <div data-tabkeel-private><form toolname="vault" tooldescription="Vault"><button>Open</button></form></div>`;
    await page.goto(site.add("/", html, { "Content-Security-Policy": "style-src 'none'" }));
    const names = await page.evaluate(async () => {
      window.submits = [];
      document.addEventListener("submit", (event) => {
        event.preventDefault();
        submits.push(`${event.target.id} ${event.agentInvoked}`);
        const data = new FormData(event.target);
        const echo = { ...Object.fromEntries(data), query: `${new URLSearchParams(data)}` };
        if (event.agentInvoked && event.target.id !== "quick") event.respondWith(Promise.resolve(echo));
      });
      window.agent = await Tabkeel.create({ toolsets: [], approve: () => true });
      window.start = (name, args) =>
        new Promise((waits) => {
          window.stopper = new AbortController();
          agent.on("tool_execution_update", ({ update }) => waits(update.waiting));
          window.result = agent.call(name, args, { signal: stopper.signal });
        });
      return (await agent.tools()).map(({ name }) => name).sort();
    });
    expect(names).toEqual(["login", "note", "quick"]);

    expect(await page.evaluate(() => start("note", { text: "one" }))).toBe("submit");
    await expect(page.locator("#note")).toHaveCSS("outline-style", "dashed");
    expect(await page.evaluate(() => stopper.abort() ?? result)).toMatchObject({ ok: false });
    await expect(page.locator("#note")).toHaveCSS("outline-style", "none");
    await page.getByText("Save").click();

    await page.evaluate(() => start("note", { text: "two" }));
    expect((await page.evaluate(() => note.reset() ?? result)).error.code).toBe("denied");

    await page.evaluate(() => start("login", { user: "admin" }));
    await page.getByText("Log in").click();
    const { data } = await page.evaluate(() => result);
    expect(data).toEqual({
      user: "admin",
      word: "[hidden]",
      code: "[hidden]",
      query: "user=admin&word=[hidden]&code=[hidden]",
    });
    await expect(page.locator("#login")).toHaveAttribute("toolautosubmit");

    expect((await page.evaluate(() => agent.call("quick", { mail: "no" }))).error.code).toBe("invalid_arguments");
    expect((await page.evaluate(() => agent.call("quick", { mail: "a@b.example" }))).data.submitted).toBe(true);
    expect(await page.evaluate(() => submits)).toEqual(["note false", "login true", "quick true"]);
  });
}

test("a headless run follows its tools from page to page, and nothing else", async ({ page, dist, site, model }) => {
  const html = `<!doctype html><script src="${dist.url}/tabkeel.js"></script>
    <form toolname="find" tooldescription="Find" toolautosubmit action="/found"><input name="q"></form>
    <a href="/clicked">Next</a>
    <script>
      const tool = (name, execute) => document.modelContext.registerTool({ name, description: name, execute });
      tool("hang", () => new Promise(() => { location.href = "/hung?token=t0p"; }));
      tool("later", () => { window.leave = () => { location.href = "/late"; }; return "saved"; });
      tool("refused", () => {
        navigation.addEventListener("navigate", (event) => event.preventDefault(), { once: true });
        location.href = "/nowhere";
        return "stayed";
      });
      addEventListener("load", () => setTimeout(() => tool("on" + location.pathname.slice(1), () => 1), 100));
      window.ready = Tabkeel.create({
        model: ${JSON.stringify(model.config)}, toolsets: ["page"], approve: () => true, limits: { turns: 7 },
      });
      window.ended = ready.then((agent) => new Promise((resolve) => agent.on("agent_end", resolve)));
    </script>`;
  for (const path of ["/found", "/hung", "/late", "/clicked"]) site.add(path, html);
  await page.goto(site.add("/", html));
  const requests = (count) => expect.poll(() => model.requests.length, { timeout: 20_000 }).toBe(count);
  const never = hold();
  model.reply(
    call("refused"),
    call("find", { q: "x" }),
    { calls: [{ name: "hang" }, { name: "find", args: { q: "too late" } }] },
    call("later"),
    never,
    call("page_read", { outline: true }),
  );
  const click = hold();
  const args = {};
  model.reply({ calls: [{ name: "page_click", args }], until: click.until }, call("onclicked"));
  await page.evaluate(async () => void (await ready).prompt("Go"));

  // The tool has answered, and the next request is under way, when the page leaves.
  await requests(5);
  await page.evaluate(() => leave());
  await requests(7);
  args.ref = lastRequest(model).match(/link "Next".*?ref=([\w-]+)/)?.[1];
  click.release();
  await page.waitForURL(/clicked/);
  expect((await page.evaluate(() => ended)).stop).toBe("limit");
  expect(model.requests).toHaveLength(8);
  expect(model.requests[7].body.tools.map((tool) => tool.function.name)).toContain("onclicked");
  for (const path of ["found", "hung", "clicked"]) {
    expect(lastRequest(model)).toContain(`"navigated":"${site.url}/${path}"`);
  }
  expect(lastRequest(model)).toContain(`The page is leaving for "${site.url}/clicked"`);
  expect(lastRequest(model)).toContain(`is now at ${site.url}/late`);
  expect(lastRequest(model)).not.toMatch(/t0p|nowhere/);
  expect(site.requests.filter((path) => path === "/found")).toHaveLength(1);

  // A person's link, right after a tool's result, and a reload leave the run where it is.
  for (const leave of [() => page.getByText("Next").click(), () => page.reload()]) {
    await page.goto(`${site.url}/`);
    const count = model.requests.length + 2;
    model.reply(call("later"), never);
    await page.evaluate(async () => void (await ready).prompt("Again"));
    await requests(count);
    await Promise.all([page.waitForEvent("load"), leave()]);
    // An agent that had taken the run over would be on its conversation.
    expect(await page.evaluate(async () => (await ready).messages())).toEqual([]);
  }
});
