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
}
