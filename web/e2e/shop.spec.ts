import { expectAccessible } from "./harness/accessible.ts";
import { expect, test, webMCP } from "./harness/index.ts";

const call = (name, args) => ({ calls: [{ name, args }] });
const offered = (request) => request.body.tools.map((tool) => tool.function.name);
const said = (request) => JSON.stringify(request.body.messages);

async function shop(page, { dist, model }, native, thread) {
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.addInitScript(() => {
    window.native = "modelContext" in document;
  });
  dist.add("/relay", JSON.stringify({ providers: [] }));
  // The CSP of docs/embedding.md, and what the shop's own style sheet and icon need.
  const csp = [
    "default-src 'none'; style-src 'self'; img-src data:",
    `script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' ${model.url}`,
    thread === "worker" ? "worker-src 'self' blob:" : "worker-src 'none'",
    "require-trusted-types-for 'script'; trusted-types tabkeel tabkeel-markdown",
  ].join("; ");
  const html = await (await fetch(`${dist.url}/examples/shop/`)).text();
  await page.goto(dist.add("/examples/shop/", html, { "Content-Security-Policy": csp }));
  expect(await page.evaluate(() => window.native)).toBe(native);
  const panel = page.locator("tabkeel-agent");
  const options = { model: model.config, thread };
  await panel.evaluate((element, options) => {
    element.options = { ...element.options, ...options };
  }, options);
  const cart = page.getByRole("complementary", { name: "Your cart" });
  const allow = panel.getByRole("button", { name: /^Allow( once)?$/ });
  const answer = async (requests, button = allow) => {
    await expect.poll(() => model.requests.length).toBe(requests);
    await button.click();
  };

  model.reply(
    call("search_products", { query: "decaf" }),
    call("add_to_cart", { id: "decaf", quantity: 2 }),
    call("checkout", { total: "€23.00" }),
    call("checkout", { total: "€41.00" }),
    call("checkout", { total: "€41.00" }),
    "Your order is on its way.",
  );
  await panel.getByRole("button", { name: "Open the agent" }).click();
  await panel.getByRole("textbox", { name: "Message" }).fill("Order two bags of decaf.");
  await page.keyboard.press("Enter");
  await answer(2);
  await expect(cart).toContainText("Check out for €23.00");

  // The customer adds a mug while the checkout waits, so the total that they allow is stale.
  await expect(panel).toContainText("€23.00");
  await expect(allow).toBeVisible();
  await expect(panel.getByRole("button", { name: /^Always/ })).toHaveCount(0);
  await page.getByRole("button", { name: "Add Stoneware Mug" }).click();
  await answer(3);
  await answer(4, panel.getByRole("button", { name: "Deny", exact: true }));
  await expect.poll(() => model.requests.length).toBe(5);
  await expect(cart).toContainText("Check out for €41.00");
  await answer(5);
  await expect(panel.getByRole("log")).toContainText("Your order is on its way.");
  await expect(cart.getByRole("status")).toHaveText("Order 1001 is placed: 3 items, €41.00");

  const { requests } = model;
  expect(requests.map((request) => offered(request).includes("checkout"))).toEqual([
    false,
    false,
    true,
    true,
    true,
    false,
  ]);
  const results = requests[5].body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  expect(results).toEqual(
    ["Quiet Hours", "inCart", "The total is €41.00", "denied", "1001"].map((text) => expect.stringContaining(text)),
  );
  // A snapshot is sent when the cart has changed, and only then.
  expect(requests.map((request) => said(request).split("The customer's cart").length - 1)).toEqual([1, 1, 2, 3, 3, 4]);
  expect(said(requests[2])).not.toContain("Stoneware Mug");
  expect(said(requests[3])).toContain("Stoneware Mug");
  expect(errors).toEqual([]);
}

for (const thread of ["worker", "page"]) {
  test(`the shop takes an order without native WebMCP, on the ${thread} thread`, async ({ page, dist, model }) => {
    await shop(page, { dist, model }, false, thread);
    if (thread === "worker") await expectAccessible(page, { parts: ["#shop"] });
  });

  test(`the shop takes an order with native WebMCP, on the ${thread} thread`, async ({ ownBrowser, dist, model }) => {
    await shop(await (await ownBrowser([webMCP])).newPage(), { dist, model }, true, thread);
  });
}
