import { expect, test } from "./harness/index.ts";

test("odd names, schemas and results fail no request, and a changed tool asks again", async ({ page, open, model }) => {
  await open();
  const names = await page.evaluate(async (config) => {
    const [text, number] = [{ type: "string" }, { type: "number" }];
    const loop = {};
    loop.loop = loop;
    const image = (data) => ({ content: [{ type: "image", mimeType: "image/png", data }] });
    const tools = {
      read: [{ oneOf: [{ properties: { id: number }, required: ["id"] }, { required: ["name"] }] }, "own read"],
      photos: [{}, { images: [{ mimeType: "image/png", data: "/photos/1.png" }] }],
      "a.b": [{ properties: { tags: { type: "array" }, at: { type: "array", items: [number, number] } } }, undefined],
      a_b: [{ properties: { "user[name]": { ...text, required: true } } }, { content: [], total: 0 }],
      "1st": [{ properties: [] }, loop],
      tool_call: [undefined, image(document.createElement("canvas").toDataURL("image/jpeg"))],
      broken: [{ $ref: "#/$defs/a", $defs: { a: { type: "object" } } }, image("AAAA")],
    };
    window.register = (description) =>
      navigator.modelContext.provideContext({
        tools: Object.entries(tools).map(([name, [inputSchema, result]]) => ({
          name,
          description,
          inputSchema,
          execute: () => result,
        })),
      });
    window.register("First");
    window.asked = 0;
    const approve = () => ++window.asked && "always";
    window.agent = await Tabkeel.create({ model: config, toolsets: ["files"], approve });
    return (await window.agent.tools()).filter(({ source }) => source === "webmcp").map(({ name }) => name);
  }, model.config);
  expect(names.toSorted()).toEqual(["a_b", "app_a_b", "app_read", "app_tool_call", "broken", "photos", "tool_1st"]);

  const run = async (calls) => {
    model.reply({ calls }, "Done.");
    expect(await page.evaluate(() => window.agent.prompt("Go"))).toMatchObject({ text: "Done." });
    return page.evaluate(() => window.asked);
  };
  expect(await run(names.map((name) => ({ name, args: { id: 1 } })))).toBe(7);
  const sent = JSON.stringify(model.requests.at(-1));
  for (const part of [
    "own read",
    "total",
    "its result is not JSON",
    "A picture is left out",
    "data:image/jpeg;base64,/9j/",
  ])
    expect(sent).toContain(part);
  expect(sent).not.toContain("data:image/png");

  const read = (args) => [{ name: "app_read", args }];
  expect(await run(read({ id: 2 }))).toBe(7);
  await page.evaluate(() => window.register("Second"));
  expect(await run(read({}))).toBe(7);
  expect(JSON.stringify(model.requests.at(-1))).toContain("invalid_arguments");
  expect(await run(read({ id: 3 }))).toBe(8);
});
