import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { expect, listen, test } from "./harness/index.ts";
import { type Site, startSite } from "./harness/servers.ts";

const html = { "Content-Type": "text/html" };
const pdf = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 45>>stream
BT /F 12 Tf 50 700 Td (Migration guide) Tj ET
endstream endobj
trailer<</Root 1 0 R>>`;

const notes = (extra = "") => `<!doctype html><title>Releases</title>
<link rel="stylesheet" href="/leak.css"><script src="/leak.js"></script>
<header><nav><a href="/docs">Docs</a></nav></header>
<h1>Releases <a href="#top">¶</a></h1><img src="/leak.png" onerror="fetch('/leak')" alt="Logo">
<h2>3.0</h2><ul><li>Removed <code>connect()</code>: see <a href="guide?v=3">the guide</a><li>Needs Node 22${extra}</ul>
<p hidden>Hidden words</p><p style="display: none">Hidden words</p><iframe src="/leak.html"></iframe>
<table><tr><th>Old<th>New<tr><td rowspan=2>a|b<td>c<tr><td>d</table>
<div class="highlight-source-js"><pre>if (a &lt; b) {\n  <span>open(*x)</span>;\n}</pre></div>
<footer>Copyright</footer>`;

let other: Site;
test.beforeEach(async () => {
  other = await startSite();
});
test.afterEach(() => other.close());

const caller = (page) => (name, args) => page.evaluate(([tool, given]) => window.agent.call(tool, given), [name, args]);

test("web_fetch reads pages, charsets, JSON and PDF under Trusted Types, and says why it cannot", async ({
  page,
  open,
}) => {
  const closed = await listen((_, response) => response.end("private"));
  const gone = await listen(() => {});
  await gone.close();
  const elsewhere = await startSite();
  await open("", { "Content-Security-Policy": "require-trusted-types-for 'script'; trusted-types tabkeel" });
  await page.evaluate(async () => {
    await cookieStore.set("session", "1");
    window.violations = [];
    document.addEventListener("securitypolicyviolation", (event) => window.violations.push(event.sample));
    window.agent = await Tabkeel.create({ toolsets: ["files", "web"], approve: ({ origin }) => origin !== window.no });
  });
  const call = caller(page);
  const get = (url, more) => call("web_fetch", { url, ...more });

  let version = 1;
  const seen = [];
  const url = other.route("/lib/releases", (request, response) => {
    const etag = `"${version}"`;
    const status = request.headers["if-none-match"] === etag ? 304 : 200;
    seen.push([request.method, status, request.headers.cookie, request.headers.referer]);
    response
      .writeHead(status, { ETag: etag, "Cache-Control": "max-age=999" })
      .end(notes(version > 1 ? "<li>No IE" : ""));
  });
  const { data: first } = await get(`${url}#3.0`);
  expect(first).toMatchObject({ url, title: "Releases", links: [{ title: "Docs", url: `${other.url}/docs` }] });
  expect(first.text).toBe(
    [
      "# Releases",
      "(image: Logo)",
      "## 3.0",
      `-   Removed \`connect()\`: see [the guide](${other.url}/lib/guide?v=3)\n-   Needs Node 22`,
      "| Old | New |\n| --- | --- |\n| a\\|b | c |\n| a\\|b | d |",
      "```js\nif (a < b) {\n  open(*x);\n}\n```",
    ].join("\n\n"),
  );
  expect((await get(url, { changes: true })).data).toMatchObject({ changed: false, text: "" });
  version++;
  const { data: changed } = await get(url, { changes: true });
  expect(changed.text.split("\n").filter((line) => /^[+-]/.test(line))).toEqual(["+-   No IE"]);
  expect(seen).toEqual([200, 304, 200].map((status) => ["GET", status, undefined, undefined]));
  expect(other.requests.filter((path) => path.includes("leak"))).toEqual([]);
  expect((await call("search", { query: "No IE", path: first.path })).data.total).toBe(1);

  const [sjis, gbk] = ["shift_jis", "gbk"].map((name) => createMultibyteEncoder(name));
  for (const [path, body, headers, text] of [
    ["/meta", sjis('<meta charset="Shift_JIS"><main>変更履歴</main>外'), html, /^変更履歴$/],
    ["/header", gbk("<meta charset=utf-8><p>更新日志"), { "Content-Type": "text/html; charset=GBK" }, /^更新日志$/],
    ["/bom", Buffer.from("\ufeffżółw", "utf16le"), { "Content-Type": "text/plain; charset=latin1" }, /^żółw$/],
    ["/feed", gbk('<?xml version="1.0" encoding="GBK"?><t>新</t>'), { "Content-Type": "application/rss+xml" }, /<t>新/],
    ["/a.json", '{"id":12345678901234567890}', {}, /^{"id":12345678901234567890}$/],
    ["/paper.bin", pdf, {}, /Migration guide/],
    [
      "/essay",
      "<body hidden><div>Buy</div><article>The whole of the essay</article>",
      html,
      /^The whole of the essay$/,
    ],
    ["/frames", "<frameset><frame src=a></frameset>", html, /^$/],
  ]) {
    const result = await get(other.add(path, body, headers));
    expect(result.data?.text, JSON.stringify(result)).toMatch(text);
  }

  const unnamed = await get(other.add("/unnamed.txt", gbk("更新日志"), { "Content-Type": "text/plain" }));
  expect(unnamed.data.note).toContain("read as UTF-8");

  const target = elsewhere.add("/moved", "<title>Moved</title>New home");
  const away = other.route("/away", (_, response) => response.writeHead(302, { Location: target }).end());
  await page.evaluate((origin) => Object.assign(window, { no: origin }) && 0, elsewhere.url);
  for (const [address, code, words] of [
    [away, "denied", /declined/],
    [closed.url, "failed", /CORS.*extension/],
    [gone.url, "unavailable", /could not be reached/],
    [`${other.url}/missing`, "not_found", /404/],
    [other.add("/a.png", Buffer.from([137, 0]), { "Content-Type": "image/png" }), "failed", /not text \(image\/png/],
    [other.add("/huge", "x", { "Content-Length": String(21 << 20) }), "too_large", /20 MiB/],
  ]) {
    const { error } = await get(address);
    expect([error?.code, JSON.stringify(error)], address).toEqual([code, expect.stringMatching(words)]);
  }
  const fetched = () => page.evaluate(async () => (await window.agent.web.fetched()).map((visit) => visit.url));
  expect(await fetched()).toHaveLength(10);
  await page.evaluate(() => delete window.no);
  expect((await get(away)).data).toMatchObject({ url: target, title: "Moved", text: "New home" });
  expect(await fetched()).toContain(target);
  expect(await page.evaluate(() => window.violations)).toEqual([]);
  await Promise.all([closed.close(), elsewhere.close()]);
});

test("web_search asks the host, SearXNG or a results page, on the page's thread too", async ({ page, open }) => {
  other.route("/searx/search", (request, response) => {
    const query = new URL(request.url, other.url).searchParams;
    const results = [{ title: query.get("q"), url: "https://a.example/", content: query.get("format") }];
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify({ results }));
  });
  other.route("/off/search", (_, response) => response.writeHead(403).end());
  await open();
  const found = await page.evaluate(async (site) => {
    const hit = (n) =>
      `<div><h2><a href="/l/?uddg=https%3A%2F%2Fb.example%2F${n}">Hit ${n}</a></h2><p>About ${n}</p></div>`;
    const browser = {
      granted: async () => true,
      searchTemplate: async () => `${site}/find?q={query}`,
      fetch: async ({ url }) => ({ url, status: 200, headers: {}, html: `<a href=/help>Help</a>${hit(1)}${hit(2)}` }),
    };
    const answers = [];
    const agent = await Tabkeel.create({ thread: "page", toolsets: ["web"] });
    await agent.checkOptions({ toolsets: ["web"], web: { search: () => [], browser } });
    for (const web of [
      { search: (query) => [{ title: query, url: "https://c.example/" }] },
      { searxng: `${site}/searx/` },
      { searxng: `${site}/off` },
      { browser },
    ]) {
      const searcher = await Tabkeel.create({ thread: "page", toolsets: ["web"], web, approve: () => true });
      const { data, error } = await searcher.call("web_search", { query: "a & b" });
      answers.push(data?.results ?? error.hint);
    }
    return { answers, alone: (await agent.tools()).map((tool) => tool.name) };
  }, other.url);
  expect(found).toEqual({
    alone: ["web_fetch"],
    answers: [
      [{ title: "a & b", url: "https://c.example/" }],
      [{ title: "a & b", url: "https://a.example/", snippet: "json" }],
      expect.stringContaining("search.formats"),
      [1, 2].map((n) => ({ title: `Hit ${n}`, url: `https://b.example/${n}`, snippet: `About ${n}` })),
    ],
  });
});
