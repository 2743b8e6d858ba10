import type { Page } from "@playwright/test";
import { test as extensionTest } from "./harness/extension.ts";
import { openGrantedTabs } from "./harness/granted-tabs.ts";
import { expect, test } from "./harness/index.ts";

/** Each "Show" reveals its field in another way. No name gives a field away. */
const revealing = `<main>
  <label>Town <input value="Lyon"></label>
  <p><label>API key <input type="password" value="s3cret-1"></label>
    <button onclick="this.parentNode.querySelector('input').type = 'text'">Show</button></p>
  <p><span><input type="password" value="s3cret-2"></span>
    <button onclick="this.previousElementSibling.innerHTML = '<input value=s3cret-2-edited>'">Show</button></p>
  <p><span><label>Vault <input type="password"></label></span>
    <button onclick="this.previousElementSibling.innerHTML = '<label>Vault <input value=s3cret-3></label>'">Show</button></p>
  <p><input id="masked" type="password" value="s3cret-4"><input id="plain" hidden>
    <button onclick="plain.value = masked.value; masked.hidden = true; plain.hidden = false">Show</button></p>
  <p><span><input type="password" value="s3cret-5"></span>
    <button onclick="this.previousElementSibling.innerHTML = '<code>s3cret-5</code>'">Show</button></p>
  <p><span id="host"></span><button onclick="host.shadowRoot.firstChild.type = 'text'">Show</button></p>
  <p><iframe srcdoc="<input type=password value=s3cret-7>"></iframe>
    <button onclick="frames[0].document.querySelector('input').type = 'text'">Show</button></p>
  <p><label>Deploy <input style="-webkit-text-security: disc" value="s3cret-8"></label>
    <button onclick="this.parentNode.querySelector('input').style = ''">Show</button></p>
  <p><input type="password" value="s3cret-9-is-longer"><code></code>
    <button onclick="this.previousElementSibling.append('curl -u ann:s3cret-9-is-longer /orders')">Show</button></p>
  </main>
  <script>
    setTimeout(() => { host.attachShadow({ mode: "open" }).innerHTML = "<input type=password value=s3cret-6>" });
  </script>`;

async function reveal(page: Page): Promise<void> {
  await expect(page.locator("#host input")).toBeAttached();
  for (const button of await page.getByRole("button", { name: "Show" }).all()) await button.click();
}

async function expectOnlyTown(page: Page): Promise<void> {
  const read = await page.evaluate(async () => {
    const agent = await Tabkeel.create({ toolsets: ["page"] });
    return JSON.stringify([await agent.call("page_read", {}), await agent.call("page_read", { outline: true })]);
  });
  expect(read).toContain("Lyon");
  expect(read).not.toContain("s3cret");
}

test("a password that was revealed before the first call stays secret", async ({ page, site, dist }) => {
  await page.goto(site.add("/keys", `<script src="${dist.url}/tabkeel.js"></script>${revealing}`));
  await reveal(page);
  await expectOnlyTown(page);
});

test("where the script comes late, a field's name decides", async ({ page, site, dist }) => {
  const fields = { Town: "Lyon", "API key": "s3cret-1", "Mot de passe": "s3cret-2" };
  const html = Object.entries(fields).map(([name, value]) => `<label>${name} <input value="${value}"></label>`);
  await page.goto(site.add("/late", html.join("")));
  await page.addScriptTag({ url: `${dist.url}/tabkeel.js` });
  await expectOnlyTown(page);
});

extensionTest("the extension keeps it secret too", async ({ extension, site }) => {
  const page = await openGrantedTabs(extension, site.url);
  const [user, { id }] = await Promise.all([
    extension.context.waitForEvent("page"),
    page.evaluate((url) => tabs.open(url, {}), site.add("/keys", revealing)),
  ]);
  await user.bringToFront();
  await reveal(user);

  const question = { id, origin: site.url, method: "page", body: JSON.stringify({ action: "outline" }) };
  const { answer } = await page.evaluate((question) => tabs.ask(question, {}), question);
  expect(answer).toContain("Lyon");
  expect(answer).not.toContain("s3cret");
});
