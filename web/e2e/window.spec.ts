import { expect, test } from "./harness/index.ts";

test("a run compacts between tool steps, and a cut result is kept in OPFS", async ({ page, open, model }) => {
  const rows = (n) => ({ calls: [{ name: "rows", args: { n } }] });
  // Whichever request asks for the summary gets a reply with text too.
  for (let n = 0; n < 12; n++) model.reply({ text: "Notes.", ...rows(n) });
  model.reply("Finished.", "Finished.");
  await open();
  const seen = await page.evaluate(
    async (model) => {
      const execute = () => Array.from({ length: 3000 }, (_, row) => ({ row, name: "第一行" }));
      const agent = await Tabkeel.create({
        model,
        tools: [{ name: "rows", annotations: { readOnlyHint: true }, execute }],
      });
      const methods = [];
      agent.on("compaction", ({ method }) => method && methods.push(method));
      const { text } = await agent.prompt("go");
      const { cut } = JSON.parse((await agent.messages())[2].content[0].text);
      const whole = await agent.call("json_query", { path: cut.whole, query: "#" });
      return { text, methods, rows: whole.data.value, context: (await agent.state()).context };
    },
    { ...model.config, contextWindow: 16_000 },
  );
  expect(seen).toMatchObject({
    text: "Finished.",
    methods: expect.arrayContaining(["summary"]),
    rows: 3000,
    context: { window: 16_000 },
  });
  expect(seen.context.tokens).toBeLessThan(16_000);
});
