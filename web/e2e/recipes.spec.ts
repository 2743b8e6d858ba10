import { expectAccessible } from "./harness/accessible.ts";
import { expect, hold, test } from "./harness/index.ts";

const row = (who, plan) => `<tr><td>${who}<td>${plan}<td><button data-who="${who}">Remind</button>`;
const button = (page, name) => page.getByRole("button", { name, exact: true });

test("a run is saved, replayed with another value and no model, and stops on a changed page", async ({
  page,
  open,
  model,
}) => {
  await open(`<main><h1>Members</h1><label>Member <input></label>
    <table>${row("Ada", "monthly")}${row("Bob", "yearly")}${row("Bobby", "yearly")}</table></main>
    <tabkeel-agent style="width:420px;height:600px" toolsets="page" api="openai-chat" base-url="${model.config.baseURL}" model="scripted"></tabkeel-agent>`);
  const prepare = () =>
    page.evaluate(() => {
      window.sent = [];
      document.querySelector("table").onclick = ({ target }) =>
        window.sent.push([document.querySelector("input").value, target.dataset.who]);
      document.querySelector("tabkeel-agent").options = { policy: [{ action: "allow", tool: "page_fill" }] };
    });
  await prepare();
  const { until, release } = hold();
  const calls = [];
  model.reply({ calls: [{ name: "page_read" }] }, { until, calls }, "Reminded");
  const tab = page.getByRole("tab", { name: "Recipes" });
  await page.getByRole("textbox", { name: "Message" }).fill("Send a reminder");
  await expect(tab).toHaveCount(0);
  await page.keyboard.press("Enter");
  await expect.poll(() => model.requests.length).toBe(2);
  const read = model.requests[1].body.messages.at(-1).content;
  const refOf = (start) => /ref=([\w-]+)/.exec(read.slice(read.indexOf(start)))[1];
  calls.push(
    { name: "page_click", args: { ref: "stale" } },
    { name: "page_fill", args: { ref: refOf("textbox"), value: "Ada" } },
    { name: "page_click", args: { ref: refOf("monthly") } },
  );
  release();
  await button(page, "Allow").click();
  await button(page, "Save as recipe").click();
  await expect(page.getByRole("list", { name: "Steps" }).getByRole("listitem")).toHaveText([
    /Read the page/,
    /Set “Member” to \{Member\}/,
    /Click “Remind”/,
  ]);
  await page.getByRole("textbox", { name: "Name for Ada" }).fill("Who");
  await button(page, "Save").click();
  await expect(button(page, "Run")).toBeVisible();
  const requests = model.requests.length;

  await page.reload();
  await prepare();
  await tab.click();
  await button(page, "Send a reminder 3 steps").click();
  await page.getByRole("textbox", { name: "Who" }).fill("Bob");
  await button(page, "Run").click();
  await button(page, "Allow").click();
  await expect(page.getByText("Every step is done.")).toBeVisible();
  expect(await page.evaluate(() => window.sent)).toEqual([["Bob", "Bob"]]);

  await page.locator("[data-who=Bob]").evaluate((remind) => remind.replaceChildren("Expel"));
  await button(page, "Run").click();
  await expect(page.getByRole("alert")).toContainText(
    'Stopped at step 3 of 3The page has no button "Remind" beside "Bob".',
  );
  await expectAccessible(page, { parts: ["tabkeel-agent"] });
  expect(await page.evaluate(() => window.sent)).toHaveLength(1);
  expect(model.requests).toHaveLength(requests);
});
