import { readFileSync } from "node:fs";
import { expect, listen, test } from "./harness/index.ts";

const apiKey = "sk-0123456789-abcdefghijklmnop";

function allow(request, response) {
  response.setHeader("Access-Control-Allow-Origin", "*");
  response.setHeader("Access-Control-Allow-Headers", request.headers["access-control-request-headers"] ?? "");
  if (request.method === "OPTIONS") response.writeHead(204).end();
  return request.method !== "OPTIONS";
}

const json = (response, status, body) =>
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));

test("the check tells the causes apart", async ({ page, open, model }) => {
  const down = await listen(() => {});
  await down.close();
  const closed = await listen((_, response) => json(response, 200, { data: [] }));
  const server = await listen((request, response) => {
    if (!allow(request, response)) return;
    if (request.url === "/v1/models") return json(response, 200, { data: [{ id: "real", max_model_len: 8192 }] });
    if (request.url !== "/v1/chat/completions") return response.writeHead(404).end("404 page not found");
    if (request.headers.authorization) return json(response, 401, { error: `Bad ${request.headers.authorization}` });
    json(response, 404, { error: { message: "model 'x' not found" } });
  });
  model.reply({ calls: [{ name: "ping" }] }, "pong", { status: 400, text: "tools param requires --jinja flag" });
  await open();
  const agent = await page.evaluateHandle(() => Tabkeel.create());
  const at = (url, more = {}) => ({ baseURL: `${url}/v1`, id: "x", ...more });

  for (const [config, code, words] of [
    [model.config, undefined, "calls tools"],
    [model.config, "no_tool_support", "did not call"],
    [{ ...model.config, provider: "llamacpp" }, "no_tool_support", "llama-server with --jinja"],
    [at(down.url, { provider: "ollama" }), "unreachable", "ollama serve"],
    [at(closed.url, { provider: "ollama" }), "cors", "OLLAMA_ORIGINS"],
    [at(server.url, { apiKey }), "bad_key", "Bad Bearer [hidden]"],
    [{ baseURL: server.url, id: "x" }, "wrong_path", "Add /v1"],
    [at(server.url), "unknown_model", "starts with real"],
    [{ baseURL: server.url }, "invalid_model", "model.id"],
  ]) {
    const check = await agent.evaluate((agent, config) => agent.models.check(config), config);
    expect([check.ok, check.code], check.message).toEqual([!code, code]);
    expect(`${check.message} ${check.hint}`).toContain(words);
  }

  const list = (baseURL) =>
    agent.evaluate((agent, baseURL) => agent.models.list({ baseURL }).catch((error) => error.code), baseURL);
  expect(await list(`${server.url}/v1`)).toEqual([{ id: "real", contextWindow: 8192 }]);
  expect(await list(server.url)).toBe("no_model_list");
  const table = readFileSync(new URL("../../wasm/llm/presets/presets.go", import.meta.url), "utf8");
  expect(await agent.evaluate((agent) => agent.models.providers())).toMatchObject(
    [...table.matchAll(/\bID: "(\w+)"/g)].map(([, id]) => ({ id })),
  );

  await agent.evaluate((agent, config) => agent.setModel(config), at(closed.url, { provider: "lmstudio" }));
  const { error } = await agent.evaluate((agent) => agent.prompt("hello"));
  expect(error).toMatchObject({ code: "cors", hint: expect.stringContaining("--cors") });
  await Promise.all([closed.close(), server.close()]);
});

test("a server that the page's policy blocks is named with connect-src", async ({ page, open, model, dist }) => {
  await open("", { "Content-Security-Policy": `connect-src ${dist.url}` });
  const check = await page.evaluate(async (model) => (await Tabkeel.create({ model })).models.check(), model.config);
  expect(check).toMatchObject({ code: "unreachable", hint: expect.stringContaining(`must allow ${model.url}`) });
  expect(model.requests).toEqual([]);
});

test("no secret shows anywhere, though the server echoes it", async ({ page, open, model }) => {
  const secrets = [apiKey, "header-0123456789-abcdefghij", "query-0123456789-abcdefghijk"];
  const echo = secrets.join(" ");
  model.reply(
    { status: 500, text: echo },
    { text: [echo.slice(0, 9), echo.slice(9)] },
    { status: 401, text: echo },
    { status: 401, text: echo },
  );
  await open();
  const seen = await page.evaluate(
    async (model) => {
      const agent = await Tabkeel.create({ model });
      const seen = [];
      agent.on("*", (event) => seen.push(event));
      const results = [await agent.prompt("a"), await agent.prompt("b"), await agent.models.check()];
      return JSON.stringify([results, seen, await agent.messages(), await agent.state()]);
    },
    {
      ...model.config,
      apiKey,
      headers: { "X-Auth-Token": secrets[1] },
      baseURL: `${model.config.baseURL}?key=${secrets[2]}`,
    },
  );
  expect(model.requests).toHaveLength(4);
  expect(seen).toContain('"text":"[hidden] [hidden] [hidden]"');
  expect(seen).not.toContain("0123456789");
});

test("one conversation goes through all four protocols", async ({ page, open, aimock }) => {
  const histories = [];
  aimock.on({ predicate: () => true }, ({ messages }) => {
    histories.push(JSON.stringify(messages));
    const step = histories.length;
    return step % 2 ? { toolCalls: [{ name: "count", arguments: "{}" }] } : { content: `answer ${step / 2}` };
  });
  await open();
  const results = await page.evaluate(async (url) => {
    let count = 0;
    const execute = () => `counted ${++count}`;
    const tools = [{ name: "count", description: "Counts.", annotations: { readOnlyHint: true }, execute }];
    const agent = await Tabkeel.create({ tools });
    const results = [];
    for (const provider of ["openai", "anthropic", "google", "mistral"]) {
      await agent.setModel({ provider, baseURL: url + (provider === "google" ? "/v1beta" : "/v1"), id: "m" });
      const { text, error } = await agent.prompt(`ask ${provider}`);
      results.push([(await agent.state()).model.api, error?.message ?? text]);
    }
    return results;
  }, aimock.url);
  expect(results).toEqual([
    ["openai-responses", "answer 1"],
    ["anthropic", "answer 2"],
    ["gemini", "answer 3"],
    ["openai-chat", "answer 4"],
  ]);
  for (const step of [1, 2, 3]) {
    expect(histories[step * 2]).toContain(`answer ${step}`);
    expect(histories[step * 2]).toContain(`counted ${step}`);
    expect(histories[7]).toContain(`counted ${step}`);
  }
});
