import { execFileSync } from "node:child_process";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "../e2e/harness/index.ts";
import { report } from "./budgets.ts";

test("sizes of the loader and the core", () => {
  let table: string;
  try {
    table = execFileSync("go", ["run", "./cmd/build"], { encoding: "utf8" });
  } catch (overBudget) {
    table = overBudget.stdout;
  }
  for (const name of ["tabkeel.js", "tabkeel.wasm"]) {
    const row = table.split("\n").find((line) => line.startsWith(`${name} `));
    expect(row, table).toBeDefined();
    const [size, budget] = row.split(/ +/).slice(2).map(Number);
    const kB = (value: number) => `${value.toLocaleString("en")} kB`;
    report({ what: `\`${name}\`, brotli`, budget: `≤ ${kB(budget)}`, figure: kB(size), held: size <= budget });
  }
});

test("tokens of the first request with every toolset", async ({ page, open, model }) => {
  await open();
  model.reply("Hello.");
  const offered = await page.evaluate(async (model) => {
    const toolsets = ["files", "history", "agent", "code", "git", "web", "page"];
    const agent = await Tabkeel.create({ model, toolsets, answer: () => "", web: { search: async () => [] } });
    await agent.prompt("Hello.");
    return (await agent.tools()).length;
  }, model.config);
  const { tools, messages } = model.requests[0].body;
  expect(tools).toHaveLength(offered);
  const tokens = encode(JSON.stringify(tools) + messages.map(({ content }) => content).join("")).length;
  report({
    ...{ what: `First request with every toolset (${offered} tools)`, budget: "≤ 5,000 tokens" },
    ...{ figure: `${tokens.toLocaleString("en")} tokens`, held: tokens <= 5000 },
  });
});
