import { expect, listen, test } from "./harness/index.ts";
import { modernServer, pixel, startAgent } from "./harness/mcp.ts";

test("the official 2026-07-28 server works beside servers that fail", async ({ page, open, site, model }) => {
  const server = modernServer("right-token");
  const remote = await listen(server.serve);
  const noCORS = await listen((_, response) => response.end("{}"));
  try {
    site.route("/mcp", server.serve);
    await open();
    const mcp = [
      { name: "shop", url: `${remote.url}/mcp`, headers: { Authorization: "Bearer right-token" } },
      { name: "stranger", url: "mcp", headers: { Authorization: "Bearer wrong-token" } },
      { name: "lost", url: "/nowhere" },
      { name: "closed", url: noCORS.url },
    ];
    const { call, labels, problems, updates } = await startAgent(page, { mcp, model: model.config }, { seats: "3" });
    await expect.poll(labels).toContain("stock.find");
    await expect.poll(problems("stranger")).toContain('401: "Not Bearer [hidden]"');
    await expect.poll(problems("lost")).toContain("ends in /mcp");
    await expect.poll(problems("closed")).toContain("CORS");

    model.reply({ calls: [{ name: "stock_find", args: { region: "東京" } }] }, "Found.");
    expect(await page.evaluate(() => window.agent.prompt("Look"))).toMatchObject({ text: "Found." });
    expect(JSON.stringify(model.requests.at(-1))).toContain(`data:image/png;base64,${pixel}`);

    expect(await call("book")).toMatchObject({ data: { text: '{"seats":3}' } });
    expect(await page.evaluate(() => window.asked)).toMatchObject([{ origin: remote.url }]);

    model.reply({ calls: [{ name: "wait" }] });
    await page.evaluate(() => void window.agent.prompt("Wait"));
    await expect.poll(updates).toEqual([{ progress: 1, message: "Waiting" }]);
    await page.evaluate(() => window.agent.abort());
    await expect.poll(() => server.state.cancelled).toBe(true);

    server.grow();
    await expect.poll(labels).toContain("later");
    expect(await page.evaluate(() => JSON.stringify(window.events))).not.toContain("-token");
  } finally {
    await Promise.all([server.close(), remote.close(), noCORS.close()]);
  }
});
