import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "./harness/index.ts";
import { distFolder } from "./harness/servers.ts";
import { everyDialect } from "./webmcp-cases.ts";

everyDialect({ native: false });

/** Takes arguments in either form, lists schemas as text and returns raw objects, as Google's demo polyfill does. */
const demoDouble = `{
  const tools = new Map();
  document.modelContext = Object.assign(new EventTarget(), {
    registerTool(tool, { signal } = {}) {
      tools.set(tool.name, tool);
      signal?.addEventListener("abort", () => tools.delete(tool.name));
    },
    getTools: async () => [...tools.values()].map(({ execute, inputSchema, ...tool }) =>
      ({ ...tool, inputSchema: JSON.stringify(inputSchema), origin, window })),
    executeTool: async ({ name }, args) => tools.get(name).execute(typeof args === "string" ? JSON.parse(args) : args),
  });
}`;

/** February's browsers could register tools, but not list or run them. */
const februaryDouble = `navigator.modelContext = { registerTool() {}, unregisterTool() {} };`;

test("a modelContext that was there first is kept, and no tool runs twice", async ({ page, site, dist }) => {
  const polyfill = await readFile(fileURLToPath(import.meta.resolve("@mcp-b/webmcp-polyfill/iife")), "utf8");
  const register = (name) => `<script>(document.modelContext ?? navigator.modelContext).registerTool({
    name: "${name}", description: "Counts", annotations: { readOnlyHint: true },
    inputSchema: { type: "object", properties: { n: { type: "number" } } },
    execute({ n }) {
      (window.runs ??= []).push("${name}" + n);
      if (n === 2) throw new TypeError("Failed to parse input arguments");
      return { n };
    },
  })</script>`;
  for (const [dialect, names] of [
    [polyfill, ["early", "late"]],
    [demoDouble, ["early", "late"]],
    [februaryDouble, ["late"]],
  ]) {
    const first = `<script src="${site.add("/first.js", dialect)}"></script>${register("early")}`;
    await page.goto(site.add("/", `${first}<script src="${dist.url}/tabkeel.js"></script>${register("late")}`));
    const seen = await page.evaluate(async () => {
      const agent = await Tabkeel.create({ toolsets: [], approve: () => true });
      const outcomes = [];
      for (const { name, effect } of await agent.tools()) {
        const call = (n) => agent.call(name, { n });
        outcomes.push([name, effect, (await call(1)).data, (await call(2)).error.code, (await call("3")).error.code]);
      }
      return { outcomes, runs: window.runs, same: document.modelContext === navigator.modelContext };
    });
    expect(seen).toEqual({
      outcomes: names.map((name) => [name, name === "late" ? "read" : "act", { n: 1 }, "failed", "invalid_arguments"]),
      runs: names.flatMap((name) => [`${name}1`, `${name}2`]),
      same: true,
    });
  }
});

test("adding the tag takes no tool from a page, and makes none throw", async ({ page, site, dist }) => {
  const polyfill = await readFile(fileURLToPath(import.meta.resolve("@mcp-b/webmcp-polyfill/iife")), "utf8");
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const tool = (name) => `{ name: "${name}", description: "Answers", execute: () => ({ ran: true }) }`;
  const add = (name, options = "{}") => `navigator.modelContext.registerTool(${tool(name)}, ${options});`;
  const exposed = add("a", '{ exposedTo: ["https://partner.example"] }');
  const providing = "navigator.modelContext = { provideContext({ tools }) { window.theirs = tools.length } };";
  const provide = `navigator.modelContext.provideContext({ tools: [${tool("a")}] }); if (theirs !== 1) throw Error("lost");`;
  const sourced = demoDouble.replace("origin, window", "origin, source: window, annotations: null");
  for (const [before, after, names] of [
    ["", `${add("cart/add")}${add("b")}${add("b")}`, ["b", "cart_add"]],
    ["", `navigator.modelContext.registerTool(${tool("gone")}).unregister(); ${add("a")}`, ["a"]],
    ["", `${polyfill};${exposed} navigator.modelContextTesting.listTools();`, ["a"]],
    [polyfill, exposed, ["a"]],
    ["", `${add("a")}${demoDouble}${add("b")}`, ["a", "b"]],
    ["", `${februaryDouble}${add("a")}`, ["a"]],
    [`${sourced} document.modelContext.registerTool(${tool("a")});`, "", ["a"]],
    [providing, provide, ["a"]],
    ["", providing + provide, ["a"]],
  ]) {
    const script = (path, code) => `<script src="${site.add(path, `"use strict";${code}`)}"></script>`;
    const tag = `<script src="${dist.url}/tabkeel.js"></script>`;
    await page.goto(site.add("/", script("/before.js", before) + tag + script("/after.js", after)));
    const ran = await page.evaluate(async () => {
      const agent = await Tabkeel.create({ toolsets: [], approve: () => true });
      const ran = [];
      for (const { name } of await agent.tools()) if ((await agent.call(name)).data.ran) ran.push(name);
      return ran.sort();
    });
    expect.soft({ ran, errors: errors.splice(0) }, after.slice(-200)).toEqual({ ran: names, errors: [] });
  }
});

test("the loader adds one global, and is harmless on an insecure page and outside a browser", async ({
  page,
  site,
}) => {
  const loader = await readFile(join(distFolder, "tabkeel.js"), "utf8");
  for (const [url, secure] of [
    [site.add("/", "<p>"), true],
    ["data:text/html,<p>", false],
  ]) {
    await page.goto(url);
    const seen = await page.evaluate((source) => {
      const before = Object.getOwnPropertyNames(window);
      document.head.append(Object.assign(document.createElement("script"), { text: source }));
      const added = Object.getOwnPropertyNames(window).filter((name) => !before.includes(name));
      return { added, context: "modelContext" in navigator };
    }, loader);
    expect(seen).toEqual({ added: ["Tabkeel"], context: secure });
  }
  const probe = "import(process.argv[1]).then(({ create }) => console.log(typeof create))";
  const output = execFileSync(process.execPath, ["-e", probe, join(distFolder, "tabkeel.mjs")], { encoding: "utf8" });
  expect(output.trim()).toBe("function");
});
