import { test } from "./harness/extension.ts";
import { expect } from "./harness/index.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true });

test("a tab's tools are used across a navigation, and again as a recipe with no model", async ({
  extension,
  model,
  site,
}) => {
  const withTool = (name, execute) => `<!doctype html><title>Shop</title><h1>Shop</h1><script>
    document.modelContext.registerTool({ name: "${name}", description: "The shop's own",
      inputSchema: { type: "object", properties: { item: { type: "string" } } }, execute: ${execute} });</script>`;
  const html = { "Content-Type": "text/html" };
  const url = site.add(
    "/shop",
    withTool("choose", `({ item }) => { sessionStorage.item = item; location = "/cart"; }`),
    html,
  );
  site.add("/cart", withTool("pay", `() => ({ paid: sessionStorage.item })`), html);
  await extension.permit(url);
  const panel = await extension.panel();
  const allow = async (tool) => {
    await expect(panel.getByRole("region", { name: "Approval" })).toContainText(tool);
    await panel
      .getByRole("button", { name: /^Allow/ })
      .last()
      .click();
  };
  model.reply(
    { calls: [{ name: "tab_open", args: { url } }] },
    { calls: [{ name: "choose", args: { item: "tea" } }] },
    { calls: [{ name: "pay" }] },
    "Paid",
  );
  await panel.getByRole("textbox", { name: "Message" }).fill("Buy tea");
  await panel.keyboard.press("Enter");
  for (const tool of ["tab_open", "choose", "pay"]) await allow(tool);
  await button(panel, "Save as recipe").click();
  const results = model.requests[3].body.messages.filter(({ role }) => role === "tool");
  expect(results[1].content).toContain(`"navigated":"${site.url}/cart"`);
  expect(results[2].content).toContain('"paid":"tea"');

  await button(panel, "Save").click();
  await panel.getByRole("textbox", { name: "item", exact: true }).fill("coffee");
  await button(panel, "Run").click();
  for (const tool of ["choose", "pay"]) await allow(tool);
  await expect(panel.getByText("Every step is done.")).toBeVisible();
  await panel.getByText("pay()").click();
  await expect(panel.getByRole("figure", { name: "Result" })).toContainText("coffee");
  expect(model.requests).toHaveLength(4);
});
