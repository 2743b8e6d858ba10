// `web.browser` as the extension implements it, called from one of its pages.
import type { Page } from "@playwright/test";
import { type Extension, test } from "./harness/extension.ts";
import { expect } from "./harness/index.ts";
import { type Site, startSite } from "./harness/servers.ts";

let site: Site;
let other: Site;
test.beforeEach(async () => {
  [site, other] = await Promise.all([startSite(), startSite()]);
});
test.afterEach(() => Promise.all([site.close(), other.close()]));

/** A page of the extension with `web`, `sites`, and `outcome`, which turns a failure into data. */
async function driver(extension: Extension): Promise<Page> {
  await extension.permit(site.url);
  const page = await extension.context.newPage();
  await page.goto(`${extension.origin}/manifest.json`);
  await page.evaluate(async () => {
    const { extensionBrowser, sites } = await import("/browser.js");
    const outcome = (call) =>
      call.then(
        async (got) => (got?.body ? { ...got, body: await got.body.text() } : got),
        ({ code, message }) => ({ code, message }),
      );
    Object.assign(globalThis, { web: extensionBrowser(), sites, outcome });
  });
  return page;
}

async function stopWorker(page: Page): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("ServiceWorker.enable");
  await session.send("ServiceWorker.stopAllWorkers");
  await session.detach();
}

const redirect = (path: string, location: string, status = 302) =>
  site.route(path, (_, response) => response.writeHead(status, { location }).end());
const grouped = (page: Page) => page.evaluate(async () => (await chrome.tabs.query({})).filter((t) => t.groupId > 0));
const asked = (path: string) => site.requests.filter((one) => one === path).length;

test("fetches granted sites with the login, and never contacts another origin", async ({ extension }) => {
  const page = await driver(extension);
  const get = (url: string, more = {}) => page.evaluate((ask) => outcome(web.fetch(ask, {})), { url, ...more });
  const guarded = (path: string, body: string, headers = {}) =>
    site.route(path, (request, response) => {
      if (request.headers.cookie !== "user=1") return response.writeHead(401).end("Log in");
      response.writeHead(request.headers["if-none-match"] === '"1"' ? 304 : 200, { etag: '"1"', ...headers }).end(body);
    });
  const plain = guarded("/plain", "<title>Plain</title><p>Members only <a href=next>Next</a>");

  await page.evaluate(() => chrome.permissions.request({ origins: ["http://127.0.0.1/*"] }));
  expect(await get(plain)).toMatchObject({ code: "denied" });
  expect(await get("file:///notes.txt")).toMatchObject({ code: "invalid_arguments" });
  expect(site.requests).toEqual([]);
  await page.evaluate((url) => sites.grant(url), site.url);
  expect(await page.evaluate(() => sites.list())).toEqual([site.url]);
  expect(await get(other.url)).toMatchObject({ code: "denied" });
  expect(await get(plain)).toMatchObject({ status: 401 });

  const user = await extension.context.newPage();
  await user.goto(site.add("/login", "Welcome", { "set-cookie": "user=1; HttpOnly; SameSite=Strict" }));
  const first = await get(redirect("/moved", "/plain"));
  expect(first).toMatchObject({ url: plain, status: 200, headers: { etag: '"1"' } });
  expect(first.html).toMatch(new RegExp(`<title>Plain</title>.*Members only.*href="${site.url}/next"`));
  expect(await get(plain, { etag: '"1"' })).toMatchObject({ status: 304 });

  site.route("/slow.json", (_, response) => setTimeout(() => response.end('"Drawn late"'), 800));
  site.add(
    "/app.js",
    `fetch("/slow.json").then((r) => r.json()).then((text) => host.attachShadow({ mode: "open" }).append(text));`,
  );
  const strict = { "content-security-policy": "default-src 'self'; require-trusted-types-for 'script'" };
  const hidden = "<p hidden>SECRET<p data-tabkeel-private>SECRET</p><input type=password value=SECRET>";
  const app = await get(
    guarded("/app", `<h1>App</h1><div id=host></div>${hidden}<script src=app.js></script>`, strict),
  );
  expect(app.html).toContain("Drawn late");
  expect(app.html).not.toContain("SECRET");
  expect(app.headers.etag).toBeUndefined();
  site.route("/poll", () => {});
  const polling = await get(site.add("/polling", `<p>Inbox<script>fetch("/poll")</script>`));
  expect(polling).toMatchObject({ html: expect.stringContaining("Inbox"), unsettled: false });

  const downloads: unknown[] = [];
  extension.context.on("page", (opened) => opened.on("download", (download) => downloads.push(download)));
  expect(await get(guarded("/data.json", "[1]"))).toMatchObject({ body: "[1]" });
  guarded("/report", "%PDF-", { "content-type": "application/pdf" });
  expect(await get(redirect("/latest.pdf", "/report"))).toMatchObject({ url: `${site.url}/report`, body: "%PDF-" });
  expect(await get(guarded("/saved", "<p>", { "content-disposition": "attachment" }))).toMatchObject({ body: "<p>" });
  expect(await get(site.add("/big.txt", new Uint8Array(21 << 20)))).toMatchObject({ code: "too_large" });
  expect(downloads).toEqual([]);

  const away = `${other.url}/taken?x=1`;
  for (const url of [
    redirect("/http", away),
    redirect("/http.json", away),
    site.add("/meta", `<meta http-equiv=refresh content="0; url=${away}">Moved`),
    site.add("/script", `<script>location = "${away}"</script>`),
  ]) {
    expect(await get(url), url).toEqual({ redirect: away });
  }
  expect(other.requests).toEqual([]);

  // The first request hangs, and the worker is stopped under it.
  const flaky = site.route("/flaky", (_, response) => asked("/flaky") > 1 && response.end("Second time"));
  const retried = get(flaky);
  await expect.poll(() => asked("/flaky")).toBe(1);
  await stopWorker(page);
  expect((await retried).html).toContain("Second time");

  const never = site.route("/never", () => {});
  const aborted = page.evaluate((url) => {
    globalThis.stopper = new AbortController();
    return web.fetch({ url }, stopper).catch(({ name }) => name);
  }, never);
  await expect.poll(() => asked("/never")).toBe(1);
  await page.evaluate(() => stopper.abort());
  expect(await aborted).toBe("AbortError");

  // Neither the page nor a content script in it is heard, or can read what is stored.
  const reach = await user.evaluate(async (origin) => {
    postMessage({ service: "browser", method: "open", args: [`${location.origin}/commanded`, "1"] }, "*");
    const file = await fetch(`${origin}/main-world.js`).catch(() => "refused");
    return { file, runtime: typeof globalThis.chrome?.runtime };
  }, extension.origin);
  expect(reach).toEqual({ file: "refused", runtime: "undefined" });
  const fromContent = await page.evaluate(async (url) => {
    const [{ id: tabId }] = await chrome.tabs.query({ url });
    const func = async () => ({
      stored: await chrome.storage.local.get().catch(() => "refused"),
      heard: (await chrome.runtime.sendMessage({ service: "browser", method: "list", args: [] })) ?? "no",
    });
    return (await chrome.scripting.executeScript({ target: { tabId }, func }))[0].result;
  }, user.url());
  expect(fromContent).toEqual({ stored: "refused", heard: "no" });
  expect(asked("/commanded")).toBe(0);

  const revoked = get(never);
  await expect.poll(() => asked("/never")).toBe(2);
  await page.evaluate((url) => sites.revoke(url), site.url);
  expect(await revoked).toMatchObject({ code: "denied" });
  expect(await grouped(page)).toEqual([]);
  await expect.poll(() => page.evaluate(() => chrome.declarativeNetRequest.getSessionRules())).toEqual([]);
});

test("operates its own tabs, keeps them on their origin, and never repeats an act", async ({ extension }) => {
  const page = await driver(extension);
  await page.evaluate((url) => sites.grant(url), site.url);
  const away = `${other.url}/taken`;
  redirect("/bounce", away, 307);
  site.route("/hang", () => {});
  site.add(
    "/shop.js",
    `const tool = (name, execute) => ({ name, description: name, inputSchema: { type: "object" }, execute });
    navigator.modelContext.provideContext({ tools: [
      tool("go", ({ to }) => { location = to; return "going"; }),
      tool("popup", ({ to }) => void open(to)),
      tool("pay", () => fetch("/hang")),
    ] });`,
  );
  const shop = site.add(
    "/shop",
    `<title>Shop</title><script src=shop.js></script><a href="${away}" target=_blank>Partner</a>
    <form method=post action=/bounce><button>Bounce</button></form>
    <form method=post action="${away}"><button>Post</button></form>
    <form toolname=find tooldescription=Find toolautosubmit action=/shop><input name=q><button>Find</button></form>`,
    { "content-security-policy": "default-src 'self'; require-trusted-types-for 'script'" },
  );
  const opening = extension.context.waitForEvent("page");
  const tab = await page.evaluate((url) => web.tabs.open(url, {}), shop);
  const shown = await opening;
  expect(tab).toMatchObject({ url: shop, title: "Shop" });
  expect(await page.evaluate(() => web.tabs.list())).toEqual([tab]);

  const ask = (method: string, body: object, more = {}) =>
    page.evaluate((question) => outcome(web.tabs.ask(question, {})), {
      id: tab.id,
      origin: site.url,
      method,
      body: JSON.stringify(body),
      ...more,
    });
  const call = async (name: string, args = {}) => {
    const listed = JSON.parse((await ask("getTools", {})).answer).tools.find((tool) => tool.name === name);
    return ask("executeTool", { name, listed: JSON.stringify(listed), args, callId: name });
  };
  const { text } = JSON.parse((await ask("page", { action: "outline" })).answer);
  const click = (name: string) => {
    const line = text.split("\n").find((one) => one.includes(`"${name}"`));
    return ask("page", { action: "click", ref: /ref=(\w+)/.exec(line)?.[1] });
  };
  for (const name of ["Partner", "Post", "Bounce"]) expect(await click(name), name).toMatchObject({ redirect: away });
  expect(await call("go", { to: away })).toMatchObject({ redirect: away });
  expect(await call("popup", { to: away })).toMatchObject({ redirect: away });
  expect(other.requests).toEqual([]);
  expect(await call("go", { to: "/shop?again" })).toEqual({ answer: '{"result":"going"}', navigated: shop });
  expect(await call("find", { q: "rope" })).toMatchObject({ navigated: shop });
  expect(shown.url()).toBe(`${shop}?q=rope`);

  const paying = call("pay");
  await expect.poll(() => asked("/hang")).toBe(1);
  await stopWorker(page);
  expect(await paying).toMatchObject({ code: "interrupted", message: expect.stringContaining("outcome is unknown") });
  expect(await page.evaluate(() => web.tabs.list())).toEqual([tab]);
  expect(asked("/hang")).toBe(1);

  // The user comes to the tab, and takes it where they like.
  await page.evaluate((id) => chrome.tabs.update(id, { active: true }), tab.id);
  await expect.poll(() => page.evaluate(() => chrome.declarativeNetRequest.getSessionRules())).toEqual([]);
  await shown.getByRole("button", { name: "Find" }).focus();
  other.add("/taken", "<title>Sign in</title>Sign in");
  await shown.getByRole("button", { name: "Post" }).click();
  await shown.waitForURL(away);
  expect(await page.evaluate(() => web.tabs.list())).toEqual([{ id: tab.id, url: other.url, title: "" }]);
  expect(await ask("getTools", {})).toMatchObject({ code: "conflict" });
  expect(await ask("getTools", {}, { origin: other.url })).toMatchObject({ code: "denied" });

  // A tab of the user's is out of reach until it is put in the group.
  await (await extension.context.newPage()).goto(shop);
  const [{ id }] = await page.evaluate((url) => chrome.tabs.query({ url }), shop);
  expect(await ask("getTools", {}, { id })).toMatchObject({ code: "not_found" });
  expect(await page.evaluate((id) => outcome(web.tabs.close(id)), id)).toMatchObject({ code: "not_found" });
  const [{ groupId }] = await grouped(page);
  await page.evaluate((options) => chrome.tabs.group(options), { groupId, tabIds: id });
  expect((await ask("getTools", {}, { id })).answer).toContain('"pay"');
  await page.evaluate((id) => web.tabs.close(id), tab.id);
  expect(await grouped(page)).toHaveLength(1);

  const settings = await extension.context.newPage();
  await settings.goto("chrome://extensions");
  await settings.evaluate(
    (id) => chrome.developerPrivate.removeHostPermission(id, "http://127.0.0.1/*"),
    new URL(extension.origin).host,
  );
  expect(await ask("getTools", {}, { id })).toMatchObject({ code: "denied" });
  await expect.poll(() => page.evaluate(() => chrome.storage.local.getKeys())).not.toContain(`site:${site.url}`);
});
