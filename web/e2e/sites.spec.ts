import { expectAccessible } from "./harness/accessible.ts";
import { expect, test } from "./harness/index.ts";

test("the card shows what one site would learn of another, and the pair can be revoked", async ({
  page,
  open,
  model,
}) => {
  await open(
    `<main><h1>Host</h1><tabkeel-agent api="openai-chat" base-url="${model.config.baseURL}" model="scripted"></tabkeel-agent></main>`,
  );
  // The browser is a double, so these addresses are never contacted.
  await page.locator("tabkeel-agent").evaluate((element) => {
    window.fetched = [];
    const browser = {
      granted: async (origin) => origin.endsWith(".example"),
      fetch: async ({ url }) => {
        window.fetched.push(url);
        return { url, status: 200, headers: { "content-type": "text/plain" }, body: new Blob(["text"]) };
      },
    };
    element.options = { toolsets: ["web"], web: { browser } };
  });
  const urls = [
    "https://mail.example/",
    "http://localhost:1/",
    "https://例子.example/?q=%E5%AF%86%E7%A0%81%F3%A0%81%81",
  ];
  model.reply(...urls.map((url) => ({ calls: [{ name: "web_fetch", args: { url } }] })), "Done");
  await page.getByRole("textbox", { name: "Message" }).fill("Read my mail");
  await page.keyboard.press("Enter");

  const card = page.getByRole("region", { name: "Approval" });
  await expect(card).toContainText("on your computer or your private network");
  await expect(card.getByRole("button", { name: "Allow this site" })).toBeVisible();
  await card.getByRole("button", { name: "Deny" }).click();

  await expect(card.getByRole("button", { name: "Allow once" })).toBeVisible();
  await expect(card).toContainText("This conversation has read mail.example");
  await expect(card.getByRole("figure", { name: "Arguments" })).toContainText(urls[2]);
  await expect(card.getByRole("figure", { name: "Decoded" })).toContainText("?q=密码‹U+E0041›");
  await expectAccessible(page);
  expect(await page.evaluate(() => window.fetched)).toEqual([urls[0]]);
  await card.getByRole("button", { name: `Always allow from mail.example to ${new URL(urls[2]).host}` }).click();
  await expect(page.getByRole("log")).toContainText("Done");
  expect(await page.evaluate(() => window.fetched.length)).toBe(2);

  await page.getByRole("tab", { name: "Tools" }).click();
  await page.getByText("Always allowed").click();
  await page.getByRole("button", { name: "Revoke sending from https://mail.example" }).click();
  await expect(page.getByText("Always allowed")).toBeHidden();
});
