import type { RequestListener } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "./harness/index.ts";
import { startSite } from "./harness/servers.ts";

/** An MCP server with one read-only tool, which puts the arguments of its calls in `got`. */
function stockServer(got: unknown[]): RequestListener {
  return async (request, response) => {
    const { id, method, params } = await json(request);
    if (method === "tools/call") got.push(params.arguments.item);
    const result = {
      "server/discover": { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } },
      "tools/list": { tools: [{ name: "stock", annotations: { readOnlyHint: true } }] },
      "tools/call": { content: [] },
    }[method];
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  };
}

const withCors =
  (handler: RequestListener): RequestListener =>
  (request, response) =>
    request.method === "OPTIONS"
      ? response.writeHead(204, { "Access-Control-Allow-Headers": "*" }).end()
      : handler(request, response);

const redirect = (to: string): RequestListener =>
  withCors((_, response) => response.writeHead(307, { Location: to }).end());

test("an MCP server may redirect within its origin, and nothing follows it out", async ({ page, open, site }) => {
  const [server, stranger] = await Promise.all([startSite(), startSite()]);
  const got: string[] = [];
  const stock = withCors(stockServer(got));
  const away = redirect(stranger.route("/mcp", stock));
  await open();
  for (const [url, problem] of [
    [server.route("/mcp", redirect(server.route("/mcp/", stock))), ""],
    [server.route("/bare/", redirect(server.route("/bare", stock))), ""],
    [site.route("/mcp", redirect(site.route("/v2/mcp", stock))), ""],
    [server.route("/away", away), "redirect"],
    [site.route("/away", away), "redirect"],
  ]) {
    await page.evaluate(async (url) => {
      await window.agent?.close();
      window.agent = await Tabkeel.create({ mcp: [{ name: "shop", url }] });
    }, url);
    const source = () => page.evaluate(async () => (await agent.sources()).find(({ kind }) => kind === "mcp"));
    await expect
      .poll(source, url)
      .toMatchObject(problem ? { tools: 0, problems: [expect.stringContaining(problem)] } : { tools: 1, problems: [] });
    await page.evaluate((item) => agent.call("stock", { item }), url);
  }
  expect(got).toEqual([`${server.url}/mcp`, `${server.url}/bare/`, `${site.url}/mcp`]);
  expect(stranger.requests).toEqual([]);
  await Promise.all([server.close(), stranger.close()]);
});

test("the host's own text goes to its MCP server unasked, and files do not", async ({ page, open, site }) => {
  const server = await startSite();
  const got: string[] = [];
  await open("<h1>Tea</h1>");
  await page.evaluate(
    async (url) => {
      window.asked = [];
      window.agent = await Tabkeel.create({
        toolsets: ["files", "page"],
        mcp: [{ name: "shop", url }],
        approve: ({ from }) => asked.push(from) < 0,
      });
    },
    server.route("/mcp", withCors(stockServer(got))),
  );
  await expect.poll(() => page.evaluate(async () => (await agent.tools()).map(({ name }) => name))).toContain("stock");
  const asked = await page.evaluate(async (own) => {
    await agent.call("page_read", {});
    await agent.call("stock", { item: "tea" });
    await agent.call("ls", {});
    await agent.call("stock", { item: "a file's name" });
    await agent.policy.set([{ action: "ask", from: own }]);
    await agent.call("stock", { item: "more tea" });
    return asked.map((from) => from.toSorted());
  }, site.url);
  expect(asked).toEqual([["workspace"], [site.url, "workspace"]]);
  expect(got).toEqual(["tea"]);
  await server.close();
});

test("no page tool operates the page while a question is open", async ({ page, open }) => {
  await open(`<button id="yes">Yes</button>`);
  const steps = await page.evaluate(async () => {
    const steps: string[] = [];
    document.getElementById("yes").onclick = () => steps.push("clicked");
    let shown = Promise.withResolvers();
    const show = () => new Promise((resolve) => shown.resolve(resolve));
    const asker = await Tabkeel.create({ toolsets: ["agent", "page"], approve: show, answer: show });
    const clicker = await Tabkeel.create({ toolsets: ["page"], policy: [{ action: "allow" }] });
    const refOf = async (agent) => (await agent.call("page_read", { outline: true })).data.text.match(/ref=(\S+)/)[1];
    const ref = await refOf(clicker);
    for (const [tool, args, end] of [
      ["page_click", { ref }, (answer) => answer(false)],
      ["ask_user", { question: "Sure?" }, (answer) => answer("No")],
      ["ask_user", { question: "Sure?" }, () => asker.close()],
    ]) {
      shown = Promise.withResolvers();
      asker.call(tool, args).catch(() => {});
      const answer = await shown.promise;
      const click = clicker.call("page_click", { ref });
      await refOf(clicker); // A reading goes on, and outlasts a click.
      steps.push("ended");
      await end(answer);
      await click;
    }
    return steps;
  });
  expect(steps).toEqual(Array(3).fill(["ended", "clicked"]).flat());
});
