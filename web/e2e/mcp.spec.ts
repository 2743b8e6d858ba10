import { expect, listen, test } from "./harness/index.ts";
import { modernServer, pixel, startEverything } from "./mcp/servers.ts";

/** Creates an agent that approves all, and answers a question with the first of `answers` whose key it holds. */
async function join(page, options, answers) {
  await page.evaluate(
    async ([options, answers]) => {
      Object.assign(window, { asked: [], events: [] });
      const answer = (question) => {
        window.asked.push(question);
        return Object.entries(answers).find(([key]) => question.question.includes(key))?.[1] ?? "Skip this field";
      };
      window.agent = await Tabkeel.create({ ...options, approve: () => true, answer });
      window.agent.on("*", (event) => window.events.push(event));
    },
    [options, answers],
  );
  return {
    call: (name, args = {}) => page.evaluate(([name, args]) => window.agent.call(name, args), [name, args]),
    labels: () => page.evaluate(async () => (await window.agent.tools()).map((tool) => tool.label)),
    problems: (name) => async () =>
      (await page.evaluate(() => window.agent.sources())).find((source) => source.name === name).problems.join(),
    updates: () => page.evaluate(() => window.events.flatMap((event) => event.update ?? [])),
  };
}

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
    const { call, labels, problems, updates } = await join(page, { mcp, model: model.config }, { seats: "3" });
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

test("the official 2025-11-25 server works, also after it restarts", async ({ page, open }) => {
  let server = await startEverything();
  try {
    expect(server.origin).toContain("127.0.0.1");
    await open();
    const options = { thread: "page", mcp: [{ name: "everything", url: `${server.origin}/mcp` }] };
    const answers = { "legal name": "Ada", "favorite integer": "7", "favorite hero": "Wonder Woman" };
    const { call, labels, problems, updates } = await join(page, options, answers);
    await expect.poll(labels).toContain("trigger-elicitation-request");
    expect(await labels()).not.toContain("trigger-sampling-request");
    expect(await problems("everything")()).toBe("");

    expect(await call("get-tiny-image")).toMatchObject({ data: { images: [{ mimeType: "image/png" }] } });
    expect(await call("trigger-long-running-operation", { duration: 0.2, steps: 2 })).toMatchObject({ ok: true });
    expect(await updates()).toEqual([1, 2].map((progress) => ({ progress, total: 2 })));
    const { data } = await call("trigger-elicitation-request");
    for (const part of ['"name": "Ada"', '"integer": 7', '"hero-3"']) expect(data.text).toContain(part);

    await server.close();
    await expect.poll(problems("everything")).toContain("cannot be reached");
    expect(await call("ls")).toMatchObject({ ok: true });
    server = await startEverything(server.port);
    expect(await call("echo", { message: "again" })).toMatchObject({ data: { text: "Echo: again" } });
    await expect.poll(problems("everything")).toBe("");
    await page.evaluate(() => window.agent.close());
  } finally {
    await server.close();
  }
});
