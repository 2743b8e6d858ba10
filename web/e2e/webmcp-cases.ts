// What must hold both with the browser's own modelContext and with the polyfill.
import { expect, test } from "./harness/index.ts";

const february = `<script>
  window.runs = [];
  const context = navigator.modelContext;
  const tool = (name, execute, annotations) => ({ name, description: "Does " + name, execute, annotations });
  const cart = (items) => context.provideContext({ name: "cart", description: "The cart", data: { items } });
  context.provideContext({ tools: [tool("replaced", () => 0)] });
  context.provideContext({ tools: [tool("look", () => '{"rows":2}', { readOnlyHint: true })] });
  context.registerTool(tool("brief", () => 0));
  context.unregisterTool("brief");
  context.registerTool({
    ...tool("add", async ({ item }, call) => {
      runs.push([item, call.idempotencyKey, await call.requestUserInteraction(() => "asked")]);
      cart([item]);
      context.registerTool(tool("checkout", () => context.clearContext()));
      return { content: [{ type: "text", text: "Added " + item }] };
    }, { readOnlyHint: "false" }),
    inputSchema: { type: "object", properties: { item: { type: "string" } }, required: ["item"] },
    outputSchema: { type: "object" },
  });
  context.registerTool(tool("locked", () => { throw new DOMException("Sign in first.", "NotAllowedError"); }));
  context.registerTool(tool("slow", (_, { signal }) => new Promise((resolve) => {
    signal.onabort = () => resolve(window.onStopped());
    window.stopper.abort();
  })));
  cart([]);
</script>`;

export function everyDialect({ native }) {
  for (const thread of ["worker", "page"]) {
    test(`a page of February 2026 works unchanged, on the ${thread} thread`, async ({ page, open, model }) => {
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      model.reply(
        { calls: [{ name: "look" }] },
        { calls: [{ name: "add", args: { item: "tea" } }] },
        { calls: [{ name: "checkout" }] },
        "Done.",
      );
      await open(february);
      const seen = await page.evaluate(
        async (options) => {
          const asked = [];
          const agent = await Tabkeel.create({ ...options, toolsets: [], approve: ({ tool }) => asked.push(tool) > 0 });
          const stopped = new Promise((resolve) => Object.assign(window, { onStopped: resolve }));
          window.stopper = new AbortController();
          const seen = {
            same: document.modelContext === navigator.modelContext,
            polyfill: "__isWebMCPPolyfill" in document.modelContext,
            hint: (await document.modelContext.getTools()).find(({ name }) => name === "add").annotations.readOnlyHint,
            tools: (await agent.tools()).map(({ name, effect, source }) => `${name} ${effect} ${source}`).sort(),
            look: await agent.call("look"),
            invalid: (await agent.call("add", { item: 1 })).error.code,
            locked: (await agent.call("locked")).error,
            slow: (await agent.call("slow", {}, { signal: window.stopper.signal })).error.code,
          };
          await stopped;
          await agent.prompt("Buy tea");
          return { ...seen, asked, runs: window.runs, left: await agent.tools() };
        },
        { thread, model: model.config },
      );
      expect(seen).toEqual({
        same: true,
        polyfill: !native,
        hint: false,
        tools: ["add act webmcp", "locked act webmcp", "look read webmcp", "slow act webmcp"],
        look: { ok: true, data: { rows: 2 } },
        invalid: "invalid_arguments",
        locked: { code: "denied", message: "Sign in first.", retryable: false, hint: expect.stringContaining("user") },
        slow: "interrupted",
        asked: ["locked", "slow", "add", "checkout"],
        runs: [["tea", expect.stringMatching(/^[0-9a-f]{32}$/), "asked"]],
        left: [],
      });
      const offered = model.requests.map(({ body }) => body.tools?.some((tool) => tool.function.name === "checkout"));
      expect(offered.map(Boolean)).toEqual([false, false, true, false]);
      const sent = model.requests.map(({ body }) => JSON.stringify(body.messages));
      expect(sent.map((text) => text.split("The cart").length - 1)).toEqual([1, 1, 2, 2]);
      expect(sent[2]).toContain("Added tea");
      expect(sent[3]).toMatch(/page-context-\w+\\">\\nThis no longer applies/);
      expect(errors).toEqual([]);
    });
  }

  test("frames keep their tools and origins, and exposed tools pass the gate", async ({ page, open, site, dist }) => {
    const script = `<script src="${dist.url}/tabkeel.js"></script>`;
    const register = (answer, options = {}) => `<script>document.modelContext.registerTool({
      name: "where", description: "Says where", annotations: { readOnlyHint: true },
      execute: ({ n }) => ({ at: "${answer}", n }) }, ${JSON.stringify(options)})</script>`;
    const frames = [`<iframe src="${site.add("/same", script + register("same"))}"></iframe>`];
    if (native) {
      frames.push(`<iframe src="${site.add("/bare", register("bare"))}"></iframe>`);
      frames.push(
        `<iframe src="${dist.add("/uninvited", register("uninvited", { exposedTo: [site.url] }))}"></iframe>`,
      );
    }
    // The polyfill cannot reach this one, which must not cost the others.
    const other = dist.add("/other", register("other", { exposedTo: [site.url] }));
    await open(`${register("top")}${frames.join("")}<iframe allow="tools" src="${other}"></iframe>`);
    const seen = await page.evaluate(async (native) => {
      const context = document.modelContext;
      const agent = await Tabkeel.create({
        expose: true,
        approve: () => true,
        policy: [{ tool: "ls", action: "deny" }],
      });
      const second = await Tabkeel.create({ thread: "page", toolsets: ["files"], expose: ["read"] });
      const ofPage = async (agent) => (await agent.tools()).filter(({ source }) => source === "webmcp");
      const answers = [];
      for (const { name, origin, effect } of await ofPage(agent)) {
        const { data } = await agent.call(name, { n: 1 });
        answers.push(`${data.at} ${data.n} ${effect} ${origin}`);
      }
      const exposed = async () => (await context.getTools()).filter(({ name }) => name.startsWith("tabkeel_"));
      const names = async () => (await exposed()).map(({ name }) => name);
      const run = async (name, args) => {
        const tool = (await exposed()).find((tool) => tool.name === name);
        return JSON.parse(await context.executeTool(tool, native ? args : JSON.stringify(args)));
      };
      const seen = {
        answers: answers.sort(),
        forSecond: (await ofPage(second)).length,
        clash: (await second.sources())[0].problems,
        act: await names(),
        write: (await run("tabkeel_write", { path: "a.txt", content: "a" })).ok,
        ls: (await run("tabkeel_ls", {})).error.code,
        staged: (await agent.changes.list()).length,
        caller: (await agent.audit()).find(({ tool }) => tool === "write").caller,
      };
      await agent.setMode("plan");
      navigator.modelContext.clearContext();
      const plan = await names();
      await agent.close();
      // Nothing asks for the tools here: the agent hears of the new one by itself.
      await ofPage(second);
      await new Promise((resolve) => {
        second.on("tools", resolve);
        context.registerTool({ name: "late", description: "Late", execute: () => 0 });
      });
      return { ...seen, plan, closed: await names() };
    }, native);
    const everywhere = [`same 1 read ${site.url}`, `top 1 read ${site.url}`];
    // No shim saw these two claim to be read-only.
    const answers = native ? [`bare 1 act ${site.url}`, `other 1 act ${dist.url}`, ...everywhere] : everywhere;
    expect(seen).toMatchObject({
      answers,
      forSecond: answers.length,
      write: true,
      ls: "denied",
      staged: 1,
      closed: [],
    });
    expect(seen.caller).toBe("outside");
    expect(seen.clash).toEqual([expect.stringContaining("could not be exposed")]);
    expect(seen.act).toEqual(expect.arrayContaining(["tabkeel_read", "tabkeel_write"]));
    expect(seen.act).not.toContain("tabkeel_subagent");
    expect(seen.plan).toContain("tabkeel_read");
    expect(seen.plan).not.toContain("tabkeel_write");
  });

  test("the draft: waitForToolsUntil, debugging, exposedTo and the events of a call", async ({ page, open }) => {
    await open();
    const seen = await page.evaluate(async () => {
      const context = document.modelContext;
      const tool = (name, annotations) => ({ name, description: name, annotations, execute: ({ n }) => ({ n }) });
      const events = [];
      context.addEventListener("toolactivated", ({ toolName }) => events.push(toolName));
      await context.registerTool(tool("shared"), { exposedTo: ["https://partner.example"], unknown: true });
      await context.registerTool(tool("inspect", { debugging: true }));
      const agent = await Tabkeel.create({ toolsets: [], approve: () => true });
      const loading = new Promise((resolve) => setTimeout(resolve, 300));
      context.waitForToolsUntil(loading.then(() => context.registerTool(tool("lazy"))));
      context.waitForToolsUntil(Promise.reject(new Error("No more tools.")));
      const names = (await agent.tools()).map(({ name }) => name).sort();
      await agent.call("lazy");
      const announced = [...events];
      const listed = (await context.getTools()).find(({ name }) => name === "shared");
      return { names, announced, result: await context.executeTool(listed, { n: 1 }) };
    });
    expect(seen).toEqual({ names: ["lazy", "shared"], announced: ["lazy"], result: '{"n":1}' });
  });

  test("a tool that is replaced while its approval is open does not run", async ({ page, open }) => {
    await open();
    const seen = await page.evaluate(async () => {
      const runs = [];
      const provide = (description) =>
        navigator.modelContext.provideContext({
          tools: [{ name: "pay", description, execute: () => runs.push(description) }],
        });
      provide("Pays a little");
      const agent = await Tabkeel.create({ approve: () => provide("Pays a lot") ?? true });
      const without = await Tabkeel.create({ webmcp: false, toolsets: [] });
      return { code: (await agent.call("pay")).error.code, runs, without: await without.tools() };
    });
    expect(seen).toEqual({ code: "not_found", runs: [], without: [] });
  });
}
