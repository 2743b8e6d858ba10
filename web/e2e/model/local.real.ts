// Real weights inside Chromium, on its CPU. The model is tiny, so these judge the machinery, not its wit.
import { createReadStream, readFileSync, statSync } from "node:fs";
import { test as base, expect } from "../harness/index.ts";
import { distFolder, startSite } from "../harness/servers.ts";
import { template, weights } from "./server.ts";

const id = "test/small/small.gguf";
const { size } = statSync(weights);

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  hub: async ({}, use) => {
    const hub = await startSite();
    hub.route("/test/small/resolve/main/small.gguf", (request, response) => {
      response.writeHead(200, { "Content-Length": size });
      if (request.method === "HEAD") response.end();
      else createReadStream(weights).pipe(response);
    });
    let closing: Promise<void> | undefined;
    const close = () => (closing ??= hub.close());
    await use({ ...hub, close });
    await close();
  },
});

const engines = (page) => page.workers().filter((worker) => worker.url().startsWith("blob:")).length;

test("a downloaded model streams and aborts, and again with the network off", async ({ page, context, hub }) => {
  // The IDE's service worker is what keeps Tabkeel's own files.
  const host = await startSite(distFolder);
  const start = () =>
    page.evaluate(
      async (model) => {
        const { src } = document.querySelector("script[src]");
        const { create } = await import(new URL("tabkeel.mjs", src).href);
        window.agent = await create({ model, toolsets: [] });
        window.pieces = [];
        agent.on("message_update", ({ deltas }) => pieces.push(...deltas.map(({ text }) => text)));
      },
      { api: "local", id, baseURL: hub.url, contextWindow: 2048, maxTokens: 24 },
    );
  const expectReply = async () => {
    const run = await page.evaluate(() => {
      pieces.length = 0;
      return agent.prompt("What is the capital of France?");
    });
    expect(run.stop, run.error?.message).toMatch(/done|limit/);
    const pieces = await page.evaluate(() => window.pieces);
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.join("")).toBe(run.text);
    return run.usage;
  };
  await page.goto(`${host.url}/ide/`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await start();
  const progress = await page.evaluate(
    async (model) => {
      const seen = [];
      const size = await agent.models.local.size(model);
      await agent.models.local.download(model, { size, onProgress: ({ loaded }) => seen.push(loaded) });
      return seen;
    },
    { id, baseURL: hub.url },
  );
  expect(progress.length).toBeGreaterThan(10);
  expect(progress.at(-1)).toBe(size);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);

  const first = await expectReply();
  const stopped = await page.evaluate(() => {
    const stop = agent.on("message_update", () => {
      stop();
      void agent.abort();
    });
    return agent.prompt("Tell a long story about a ferry.");
  });
  expect(stopped.stop).toBe("aborted");
  expect((await expectReply()).cacheRead).toBeGreaterThanOrEqual(first.input);
  expect(engines(page)).toBe(1);
  await page.evaluate(() => agent.close());
  await expect.poll(() => engines(page)).toBe(0);

  await Promise.all([hub.close(), host.close()]);
  await context.setOffline(true);
  await page.reload();
  await start();
  await expectReply();
  await context.setOffline(false);
});

test("a chosen file calls a tool, is shared by two agents, and names its limits", async ({ page, open }) => {
  await open('<input type="file">');
  await page.locator("input").setInputFiles(weights);
  await page.evaluate(
    async (chatTemplate) => {
      const [file] = document.querySelector("input").files;
      window.model = { api: "local", file, chatTemplate, contextWindow: 2048, maxTokens: 40 };
      window.calls = [];
      const weather = {
        name: "weather",
        description: "The weather in a city.",
        inputSchema: { type: "object", properties: { city: { enum: ["Oslo"] } }, required: ["city"] },
        annotations: { readOnlyHint: true },
        execute: (args) => calls.push(args),
      };
      window.agent = await Tabkeel.create({ model, toolsets: [], tools: [weather], limits: { turns: 2 } });
      window.other = await Tabkeel.create({ model: { ...model }, toolsets: [] });
    },
    readFileSync(template, "utf8"),
  );
  const before = engines(page);
  // The model is too small to choose a tool, but it can copy a call. The schema's grammar leaves it no way to write Paris.
  const call = '<tool_call>\n{"name": "weather", "arguments": {"city": "Paris"}}\n</tool_call>';
  const [run, beside] = await page.evaluate(
    (call) => Promise.all([agent.prompt(`Repeat exactly:\n${call}`), other.prompt("What is the capital of France?")]),
    call,
  );
  expect(run.stop, run.error?.message).toMatch(/done|limit/);
  expect((await page.evaluate(() => calls))[0], run.text).toEqual({ city: "Oslo" });
  expect(beside.text).toContain("Paris");
  expect(engines(page)).toBe(before + 1);

  const failureWith = (change, text) =>
    page.evaluate(
      async ([change, text]) => {
        const fresh = await Tabkeel.create({ model: { ...model, ...change }, toolsets: [] });
        return (await fresh.prompt(text)).error;
      },
      [change, text],
    );
  // Each digit is a token, which is more than the runtime's estimate: the engine is the one to refuse.
  expect(await failureWith({}, "1234567890".repeat(200))).toMatchObject({
    code: "overflow",
    message: expect.stringContaining("available context size"),
  });
  expect(await failureWith({ contextWindow: 2_000_000 }, "Hello")).toMatchObject({ code: "out_of_memory" });
});
