import { expect, test } from "./harness/index.ts";

test("a recorded run replays in a new page with no model, and stops at another prompt", async ({
  page,
  open,
  model,
}) => {
  const run = async (options, prompt: string) => {
    await open();
    return page.evaluate(
      async ([options, prompt]) => {
        const cart = [];
        const add = {
          name: "add",
          description: "Put an item in the cart.",
          inputSchema: { type: "object", properties: { count: { type: "number" } } },
          execute: ({ count }) => cart.push(count),
        };
        const agent = await Tabkeel.create({ ...options, toolsets: [], tools: [add], approve: () => true });
        const { stop, text, error } = await agent.prompt(prompt);
        return { stop, text, error, cart, saved: JSON.stringify(await agent.recording()) };
      },
      [options, prompt],
    );
  };
  const prompt = "Put two mugs in the cart.";
  const outcome = { stop: "done", text: "They are in.", cart: [2] };
  model.reply({ calls: [{ name: "add", args: { count: 2 } }] }, outcome.text);
  const live = await run({ model: model.config, record: true }, prompt);
  expect(live).toMatchObject(outcome);
  expect(live.saved).not.toContain(model.config.baseURL);

  const replay = JSON.parse(live.saved);
  expect(await run({ replay }, prompt)).toMatchObject(outcome);
  expect(await run({ replay, model: model.config }, "Empty the cart.")).toMatchObject({
    error: { code: "not_recorded" },
    cart: [],
  });
  expect(model.requests).toHaveLength(2);
});
