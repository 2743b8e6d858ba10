import { expectAccessible } from "./harness/accessible.ts";
import { expect, test } from "./harness/index.ts";

test("a form is approved in a person's words, and leave for the run stops short of sending", async ({
  page,
  open,
  model,
}) => {
  await open(`<main><h1>Application</h1><form onsubmit="window.sent = (window.sent ?? 0) + 1; return false">
    <label>Name <input></label><label>Country <select><option>Chile<option>Peru</select></label>
    <label>Report <input type=file></label><label>Agree <input type=checkbox></label><button>Save</button></form></main>
    <tabkeel-agent style="width:420px;height:600px" toolsets="page" api="openai-chat" base-url="${model.config.baseURL}" model="scripted"></tabkeel-agent>`);
  const read = await page.evaluate(async () => {
    const agent = await document.querySelector("tabkeel-agent").agent;
    await agent.assets.add(new File(["%PDF"], "report.pdf"));
    return (await agent.call("page_read", { outline: true })).data.text;
  });
  const ref = (name) => new RegExp(`"${name}".*ref=([\\w-]+)`).exec(read)[1];
  const call = (name, args) => ({ calls: [{ name, args }] });
  const fields = Object.entries({ Name: "Ada", Country: "Peru", Report: "assets://report.pdf" }).map(
    ([name, value]) => ({ ref: ref(name), value }),
  );
  model.reply(
    call("page_fill", { fields }),
    call("page_fill", { ref: ref("Agree"), value: true }),
    call("page_press", { ref: ref("Name"), key: "Enter" }),
    call("page_click", { ref: ref("Save") }),
    "Sent",
  );
  await page.getByRole("textbox", { name: "Message" }).fill("Apply");
  await page.keyboard.press("Enter");

  const card = page.getByRole("region", { name: "Approval" });
  const answer = (name) => card.getByRole("button", { name, exact: true }).click();
  await expect(card).toContainText("Fill in Name with “Ada”, choose “Peru” for Country, attach assets://report.pdf");
  expect(await card.innerText()).not.toMatch(/page_fill|textbox|ref/);
  await expectAccessible(page);
  await answer("Allow on this page for this run");
  await expect(card).toContainText("Press Enter in Name, which sends the form");
  await expect(page.getByLabel("Agree")).toBeChecked();
  await answer("Deny");
  await expect(card).toContainText("Click “Save”, which sends the form");
  expect(await page.evaluate(() => window.sent)).toBeUndefined();
  await answer("Allow");
  await expect(page.getByRole("log")).toContainText("Sent");
  const state = () => [
    window.sent,
    document.querySelector("[type=file]").files[0].type,
    document.querySelector("select").value,
  ];
  expect(await page.evaluate(state)).toEqual([1, "application/pdf", "Peru"]);
});
