import { json } from "node:stream/consumers";
import { expect, test } from "./harness/index.ts";

test("every try of an act whose socket is dropped has one idempotency key", async ({ page, open, site }) => {
  const keys: string[] = [];
  let dropping = true;
  site.route("/mcp", async (request, response) => {
    const { id, method, params } = await json(request);
    if (method === "tools/call") keys.push(params._meta["tabkeel/idempotencyKey"]);
    if (method === "tools/call" && dropping) return request.socket.destroy();
    const result = {
      "server/discover": { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } },
      "tools/list": { tools: [{ name: "pay" }] },
      "tools/call": { content: [] },
    }[method];
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  await open();
  await page.evaluate(async () => {
    window.agent = await Tabkeel.create({ mcp: [{ name: "bank", url: "/mcp" }], approve: () => true });
  });
  await expect.poll(() => page.evaluate(async () => (await agent.tools()).map(({ name }) => name))).toContain("pay");
  const pay = () => page.evaluate(() => agent.call("pay", { sum: 5 }));

  expect((await pay()).error.hint).toContain("outcome is unknown");
  dropping = false;
  expect(await pay()).toMatchObject({ ok: true });
  expect(keys.length).toBeGreaterThan(1);
  expect(new Set(keys).size).toBe(1);
  await pay();
  expect(new Set(keys).size).toBe(2);
});
