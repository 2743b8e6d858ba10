// What a page means must survive in both of its readings: page_read's of the live page, and web_fetch's of its HTML.
import { expect, test } from "./harness/index.ts";
import { startSite } from "./harness/servers.ts";

const html = { "Content-Type": "text/html; charset=utf-8" };
const square = "<msup><mi>x</mi><mn>2</mn></msup>";
const tex = `<annotation encoding="application/x-tex">x^{2}</annotation>`;

const meanings: [string, string | RegExp][] = [
  ["10<sup>6</sup> of H<sub>2</sub>O, 2<sup>n+1</sup>, 2<sup>3</sup>4", "10^6 of H_2O, 2^(n+1), 2^(3)4"],
  [`<del>500</del>600 <span style="text-decoration: line-through">7</span>8`, "~~500~~600 ~~7~~8"],
  [`<ul><li style="text-decoration: line-through">Milk<li>Tea</ul>`, "-   ~~Milk~~\n-   Tea"],
  ["<progress value=3 max=4></progress><q>so</q>", "(3 of 4) “so”"],
  ["10<sup>-3</sup>", "10^-3"],
  [
    "<div><table><tr><th>A<th>B</table></div> <div><table><tr><td>a<td>b</table></div>",
    "| A | B |\n| --- | --- |\n| a | b |",
  ],
  [
    "<div role=table><p role=row><span role=cell>a</span><p role=row><span role=columnheader>A</span></div>",
    "| A |\n| --- |\n| a |",
  ],
  [`m<span style="vertical-align: super">2</span>`, "m^2"],
  [`<math><mfrac><mn>1</mn><msqrt>${square}</msqrt></mfrac></math>`, "$\\frac{1}{\\sqrt{x^2}}$"],
  [
    `<span><span><math><semantics>${square}${tex}</semantics></math></span><span aria-hidden="true">x2</span></span>`,
    "$x^{2}$",
  ],
  ["<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>", "漢(kan)"],
  [
    "<ul><li><input type=checkbox checked disabled> Done<li><input type=checkbox disabled> Open</ul>",
    /^- +\[(x|checkbox.* checked.*)\] Done\n- +\[( |checkbox.* unchecked.*)\] Open$/,
  ],
  ["<ol start=3><li>c<li value=7>g<li>h</ol>", "3.  c\n7.  g\n8.  h"],
  ["<ol reversed type=I><li>b<ol type=a><li>x</ol><li>a</ol>", "II.  b\n     a.  x\nI.  a"],
  [
    `<table><tr><th>A<th>B<th>C<tr><td><svg aria-label="yes" width=9 height=9></svg><td><td><img alt="no"></table>`,
    "| A | B | C |\n| --- | --- | --- |\n| (image: yes) |  | (image: no) |",
  ],
  [`<div role=table><div role=row><i role=cell></i><span role=cell>b</span></div></div>`, "|  | b |\n| --- | --- |"],
  [
    "<table><tr><th>A<th>B<tr><td><pre>a | b</pre><td><pre>if x:\n  y</pre></table>",
    "| A | B |\n| --- | --- |\n| `a \\| b` | (code 1, below) |\n\n(code 1):\n\n```\nif x:\n  y\n```",
  ],
  ["<table><tr><td><h2>News</h2><td><table><tr><td>a<td>b</table></table>", "## News\n\n| a | b |\n| --- | --- |"],
  ["<details open><summary>12</summary>34</details>", /12.*\s+34$/],
  ["<div role=heading aria-level=3>Title</div><pre><div>a</div><div> *b</div></pre>", "### Title\n\n```\na\n *b\n```"],
];

async function start(page) {
  await page.evaluate(async () => {
    const approve = ({ origin }) => origin !== window.refused;
    window.agent = await Tabkeel.create({ toolsets: ["page", "web"], approve });
  });
  return (name, args = {}) => page.evaluate(([tool, given]) => window.agent.call(tool, given), [name, args]);
}

test("page_read and web_fetch keep the same meanings", async ({ page, open, site }) => {
  const body = `<main>${meanings.map(([markup]) => `<div>${markup}</div>`).join("<p>NEXT</p>")}</main>`;
  await open(body);
  const call = await start(page);
  for (const { data } of [await call("page_read"), await call("web_fetch", { url: site.add("/same", body, html) })]) {
    const expected = meanings.map(([, text]) => (typeof text === "string" ? text : expect.stringMatching(text)));
    expect.soft(data.text.split("\n\nNEXT\n\n")).toEqual(expected);
  }
});

test("a reading has what floats outside the main landmark, and short links", async ({ page, open }) => {
  await open(`<nav><a href="/home">Home</a><a href="#main" style="position: absolute; left: -999px">Skip</a>
    <div style="position: absolute; top: 40px">Sign out</div></nav>
    <main><a href="/tea">Tea</a> <a href="javascript:void 0">More</a> <a href="/ad?${"x".repeat(200)}">Ad</a></main>
    <div><ul role="menu"><li role="menuitem">Rename</ul><div role="listbox"><div role="option">Pear</div></div></div>
    <div style="position: fixed; bottom: 0">Copied</div><footer>Imprint</footer>`);
  const { text } = (await (await start(page))("page_read")).data;
  for (const part of ["Sign out", "Rename", "Pear", "Copied"]) expect(text).toContain(part);
  expect(text).not.toMatch(/Home|Skip|Imprint/);
  expect(text).toMatch(/\[Tea\]\(\/tea ref=\w+\) \[More\]\(ref=\w+\) \[Ad\]\(\/ad… ref=\w+\)/);
});

test("web_fetch follows a page that only sends the reader on, through the gate", async ({ page, open, site }) => {
  const other = await startSite();
  await open();
  const call = await start(page);
  let count = 0;
  const get = (body) => call("web_fetch", { url: site.add(`/stub${count++}`, body, html) });
  const refresh = (content) => `<meta http-equiv="Refresh" content="${content}">`;
  const url = site.add("/new", "<p>Arrived", html);
  for (const stub of [
    `${refresh("0; URL='new'")}<p>Moved to <a href="/new">here</a>.`,
    refresh("3,/new"),
    `<noscript>${refresh("0;url=/new")}</noscript>`,
    "<script>const href = '/new'\nlocation.href = href</script>",
    `<script>// Moved\nwindow.location.href = "${url}" + location.hash;</script>`,
    "<script>setTimeout(function () { location.replace('/new'); }, 500)</script>Redirecting",
    "<script>setTimeout(() => location.assign('/new'), 500)</script>",
    `<body onload="location = '/new'">`,
  ]) {
    expect.soft((await get(stub)).data, stub).toMatchObject({ url, text: "Arrived" });
  }
  for (const kept of [
    `${refresh("0; url=/new")}<p>Stays. ${"It has much to say. ".repeat(20)}`,
    `${refresh("900; url=/new")}Stays`,
    `${refresh("5")}Stays`,
    `${refresh("0; url=javascript:1")}Stays`,
    "<script>if (old) location = '/new'</script>Stays",
  ]) {
    expect.soft((await get(kept)).data?.text, kept).toMatch(/^Stays/);
  }
  site.add("/ping", refresh("0;url=/pong"), html);
  expect((await get(refresh(`0;url=${site.add("/pong", refresh("0;url=/ping"), html)}`))).error.message).toContain(
    "still redirects",
  );

  const away = refresh(`0;url=${other.add("/far", "<p>Far", html)}`);
  await page.evaluate((refused) => void Object.assign(window, { refused }), other.url);
  expect((await get(away)).error.code).toBe("denied");
  expect(other.requests).toEqual([]);
  await page.evaluate(() => delete window.refused);
  expect((await get(away)).data.text).toBe("Far");
  await other.close();
});

test("in random tables with spans, every cell is in the column where the browser draws it", async ({ page, open }) => {
  let seed = 1;
  const below = (limit: number): number => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  let count = 0;
  const some = (most: number, make: () => string): string => Array.from({ length: 1 + below(most) }, make).join("");
  // A cell spans one way only, so that none overlaps another.
  const table = (span: string): string => {
    const cell = (): string => `<td ${span}=${1 + below(3)}>${below(4) ? `c${count++}` : ""}`;
    const body = (): string => `<tbody>${some(4, () => `<tr>${some(3, cell)}`)}`;
    return `<table><thead><tr>${"<th>h".repeat(12)}${some(2, body)}</table>`;
  };
  const tables = Array.from({ length: 30 }, (_, index) => table(index % 2 ? "colspan" : "rowspan"));
  await open(`<main>${tables.join("")}</main>`);
  const drawn = await page.evaluate(() =>
    [...document.querySelectorAll("td:not(:empty)")].map((cell) => {
      const headers = [...cell.closest("table").querySelectorAll("th")];
      return [cell.textContent, headers.findIndex((header) => header.offsetLeft === cell.offsetLeft)];
    }),
  );
  const { text } = (await (await start(page))("page_read")).data;
  const written = text.split("\n").flatMap((line) => line.split("|").map((cell, at) => [cell.trim(), at - 1]));
  expect(drawn).toHaveLength(count);
  expect(Object.fromEntries(written.filter(([cell]) => /^c\d/.test(cell)))).toEqual(Object.fromEntries(drawn));
});
