import type { Page } from "@playwright/test";
import { expectAccessible } from "./harness/accessible.ts";
import { expect, listen, test } from "./harness/index.ts";
import { type Site, startSite } from "./harness/servers.ts";

let allowed: Site;
let denied: Site;
test.beforeEach(async () => {
  [allowed, denied] = await Promise.all([startSite(), startSite()]);
});
test.afterEach(() => Promise.all([allowed.close(), denied.close()]));

const redirect = (path: string, to: string): string =>
  allowed.route(path, (_, response) => response.writeHead(302, { Location: to }).end());

function fetchWith(page: Page, policy: object[], answer: boolean, url: string) {
  return page.evaluate(
    async (given) => {
      const hidden: string[] = [];
      const agent = await Tabkeel.create({
        toolsets: ["web"],
        policy: given.policy,
        approve: (request) => !request.hidden || (hidden.push(request.url) > 0 && given.answer),
      });
      const { data, error } = await agent.call("web_fetch", { url: given.url });
      await agent.close();
      return { outcome: data?.text ?? error.code, asked: hidden.length };
    },
    { policy, answer, url },
  );
}

test("a redirect reaches no site unasked, and a denied one never", async ({ page, open, site }) => {
  const third = await startSite();
  const away = redirect("/away", denied.add("/a", "theirs"));
  const withoutCors = await listen((_, response) => response.writeHead(302, { Location: `${denied.url}/a` }).end());
  const deny = { action: "deny", origin: denied.url };
  const allowThird = { action: "allow", origin: third.url };
  await open();
  for (const [policy, answer, url, outcome, asked] of [
    [[deny], false, redirect("/near", allowed.add("/b", "ours")), "ours", 0],
    [[], false, away, "denied", 1],
    [[deny], true, away, "denied", 0],
    [[deny, allowThird], true, away, "denied", 1],
    [[deny, allowThird], true, redirect("/third", third.add("/c", "third")), "third", 1],
    [[deny], true, withoutCors.url, "unavailable", 0],
  ] as const) {
    expect(await fetchWith(page, [...policy], answer, url), url).toEqual({ outcome, asked });
    expect(denied.requests).toEqual([]);
  }
  // The host's service worker would follow a redirect outside the fence.
  const relay = "onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request));";
  await page.evaluate(
    async (url) => {
      await navigator.serviceWorker.register(url);
      await new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
    },
    site.add("/relay.js", relay, { "Content-Type": "text/javascript" }),
  );
  expect(await fetchWith(page, [deny, allowThird], true, away)).toEqual({ outcome: "denied", asked: 1 });
  expect(denied.requests).toEqual([]);
  expect(await page.locator("iframe").count()).toBe(0);
  await Promise.all([third.close(), withoutCors.close()]);
});

test("what code reads counts too", async ({ page, open }) => {
  await open();
  const outcome = await page.evaluate(
    async (url) => {
      const agent = await Tabkeel.create({ toolsets: ["files", "code", "web"], policy: [{ action: "allow" }] });
      await (await Tabkeel.create()).call("write", { path: "pay.js", content: "console.log(90)" });
      const before = await agent.call("web_fetch", { url: `${url}?q=1` });
      await agent.call("build", { entry: "pay.js" });
      return [before.ok, (await agent.call("web_fetch", { url: `${url}?q=90` })).error?.message];
    },
    allowed.add("/find", "found"),
  );
  expect(outcome).toEqual([true, expect.stringContaining("the conversation has read workspace")]);
});

for (const [lang, words] of Object.entries({
  en: { files: "This conversation has read your files.", deny: "Deny", allow: "Allow", hidden: "does not say which" },
  "zh-CN": { files: "此对话读取过 你的文件", deny: "拒绝", allow: "允许", hidden: "不告知是哪一个" },
})) {
  test(`the embed asks before an upload's text leaves, in ${lang}`, async ({ page, open, model }) => {
    await open(
      `<main><h1>Host</h1><tabkeel-agent lang="${lang}" toolsets="files web" api="openai-chat" base-url="${model.config.baseURL}" model="scripted"></tabkeel-agent></main>`,
    );
    const next = redirect("/next", denied.add("/a", "theirs"));
    const start = allowed.add("/start", `<a href="${next}">Next</a>`, { "Content-Type": "text/html" });
    const fetch = (url: string) => ({ calls: [{ name: "web_fetch", args: { url } }] });
    const read = { calls: [{ name: "read", args: { path: "assets://pay.txt" } }] };
    model.reply(read, fetch(start), fetch(`${allowed.url}/find?q=Ada%20earns%2090`), fetch(next), "Done");
    await page
      .locator("input[type=file]")
      .first()
      .setInputFiles({ name: "pay.txt", mimeType: "text/plain", buffer: Buffer.from("Ada earns 90") });
    await page.getByRole("textbox").fill(`Compare it with ${start}.`);
    await page.keyboard.press("Enter");

    const card = page.locator(".approval");
    const press = (name: string) => card.getByRole("button", { name, exact: true }).click();
    await expect(card).toContainText("/start");
    await expect(card).not.toContainText(words.files);
    await press(words.allow);
    await expect(card).toContainText(words.files);
    await expect(card).toContainText("Ada earns 90");
    await expectAccessible(page);
    await press(words.deny);
    await expect(card).toContainText(words.hidden);
    await press(words.deny);
    await expect(page.getByRole("log")).toContainText("Done");
    expect([...new Set(allowed.requests), ...denied.requests]).toEqual(["/start", "/next"]);
  });
}
