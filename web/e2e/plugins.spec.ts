import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "./harness/index.ts";

const frames = (page) => page.locator("iframe[data-tabkeel-private]");
const call = (page, name, args) => page.evaluate(([name, args]) => agent.call(name, args), [name, args]);
const create = (page, options) =>
  page.evaluate(async (options) => {
    window.agent = await Tabkeel.create({ ...options, approve: () => true });
    return agent.sources();
  }, options);

test("a plugin that is broken or misbehaves costs only itself", async ({ page, open, site, dist, tempFolder }) => {
  test.slow(); // It compiles a plugin.
  const built = join(await tempFolder(), "unruly.wasm");
  await promisify(execFile)("go", ["build", "-trimpath", "-buildvcs=false", "-o", built, "."], {
    cwd: new URL("testdata/plugin", import.meta.url),
    env: { ...process.env, GOOS: "wasip1", GOARCH: "wasm" },
  });
  site.add("/unruly.wasm", await readFile(built));
  site.add("/page.wasm", "<!doctype html>");
  site.add("/empty.wasm", new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
  site.add("/huge.wasm", new Uint8Array((64 << 20) + 1));
  await open();
  const plugins = ["missing", "page", "empty", "huge", "unruly"].map((name) => `${name}.wasm`);
  const sources = (await create(page, { plugins })).filter(({ kind }) => kind === "plugin");
  expect(sources.map(({ name, tools, problems }) => [name, tools, problems.join()])).toEqual([
    ["missing", 0, expect.stringContaining("HTTP 404")],
    ["page", 0, expect.stringContaining("not a WASI preview 1 command")],
    ["empty", 0, expect.stringContaining("exports no _start")],
    ["huge", 0, expect.stringContaining("over 64 MiB")],
    ["unruly", 3, ""],
  ]);

  const text = "中文 😀 ".repeat(1000);
  const fresh = { calls: 1, tool: "do", text, files: false, environment: 0 };
  const works = async () => expect((await call(page, "do", { text })).data).toEqual(fresh);
  const failure = async (name, what) => (await call(page, name, { what })).error;
  await works();
  await works();
  expect((await call(page, "查询订单的状态", {})).data.tool).toBe("查询订单的状态");
  expect((await failure("do", "panic")).message).toContain("out of cheese");
  expect((await failure("do", "chatter")).message).toContain("not one JSON value");
  expect(dist.requests.filter((path) => path === "/sandbox.html")).toHaveLength(3);
  expect((await failure("do", "flood")).code).toBe("too_large");
  await works();
  expect((await failure("hurry", "loop")).code).toBe("timeout");
  await expect(frames(page)).toHaveCount(0);

  // A call that never ends holds up no other.
  await page.evaluate(() => {
    window.stopper = new AbortController();
    window.endless = agent.call("do", { what: "loop" }, { signal: stopper.signal });
  });
  await expect(frames(page)).toHaveCount(1);
  await works();
  await page.evaluate(() => stopper.abort());
  expect((await page.evaluate(() => endless)).error.code).toBe("interrupted");
  await expect(frames(page)).toHaveCount(1);
  await works();
  expect(site.requests.filter((path) => path === "/unruly.wasm")).toHaveLength(1);
  await page.evaluate(() => agent.close());
  await expect(frames(page)).toHaveCount(0);
});

test("plugins load on first use, and run under a strict CSP on the page's thread", async ({ page, open, dist }) => {
  const policy = `default-src 'none'; script-src ${dist.url} 'wasm-unsafe-eval'; connect-src ${dist.url}; require-trusted-types-for 'script'`;
  const options = { thread: "page", plugins: [`${dist.url}/examples/plugin/calculator.wasm`] };
  const status = async () => (await create(page, options)).find(({ kind }) => kind === "plugin");
  await open("", { "Content-Security-Policy": policy });
  await create(page, { thread: "page" });
  expect(dist.requests.join()).not.toMatch(/plugin|sandbox/);
  expect((await status()).problems.join()).toContain(`Add frame-src ${dist.url}`);

  await open("", { "Content-Security-Policy": `${policy}; frame-src ${dist.url}` });
  expect(await status()).toMatchObject({ name: "calculator", tools: 2, problems: [] });
  expect((await call(page, "calculate", { expression: "0.1 + 0.2" })).data).toEqual({ value: "0.3", rounded: false });
  expect((await call(page, "calculate", { expression: "1/0" })).error.message).toContain("division by zero");
});

test("the example's page gives its panel the plugin", async ({ page, dist }) => {
  await page.goto(`${dist.url}/examples/plugin/`);
  const result = await page.evaluate(async () => {
    const agent = await document.querySelector("tabkeel-agent").agent;
    return agent.call("count_days", { from: "2028-02-14", to: "2028-03-10" });
  });
  expect(result.data).toEqual({ days: 26, workingDays: 20 });
});
