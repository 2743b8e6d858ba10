import { test as extensionTest } from "./harness/extension.ts";
import { openGrantedTabs } from "./harness/granted-tabs.ts";
import { expect, test } from "./harness/index.ts";

/** Opens a page that has the tag before its own scripts, and gives a reader of its outline. */
async function start({ page, site, dist }, html) {
  await page.goto(
    site.add("/sight", `<!doctype html><meta charset="utf-8"><script src="${dist.url}/tabkeel.js"></script>${html}`),
  );
  return (request = {}) =>
    page.evaluate(
      async ([url, request]) => {
        const { serve } = await import(url);
        return (await serve({ action: "outline", ...request }, new AbortController().signal)).text;
      },
      [`${dist.url}/dom.js`, request],
    );
}

const bare = (text) => text.replace(/ref=[a-z]\d{5}\b/g, "ref");
const refOf = (text, start) => /ref=(\w+)/.exec(text.slice(text.indexOf(start)))?.[1];
const listen = (type, ...ids) =>
  `<script>for (const id of ${JSON.stringify(ids)}) document.getElementById(id).addEventListener("${type}", () => {})</script>`;
const icon = (inner, attributes = "") => `<button><svg width="9" height="9" ${attributes}>${inner}</svg></button>`;

/** Markup, and the lines that it gives. */
const seen = [
  ["<a>No address</a>", 'link "No address" ref'],
  [`<div id="a">Listens</div>${listen("click", "a")}`, 'clickable "Listens" ref'],
  [`<div id="b">Property</div><script>b.onclick = () => {}</script>`, 'clickable "Property" ref'],
  [`<div id="c">Props</div><script>c.__props = { onMouseDown() {} }</script>`, 'clickable "Props" ref'],
  [
    `<div id="d">Deaf</div><script>d.addEventListener("click", stop); d.removeEventListener("click", stop)</script>`,
    '- "Deaf"',
  ],
  [
    `<div style="cursor:pointer"><span id="e">Left</span><span id="f">Right</span></div>${listen("click", "e", "f")}`,
    '\n- clickable "Left" ref\n- clickable "Right" ref',
  ],
  [`<div id="g">Root <button>Inner</button></div>${listen("click", "g")}`, '\n- "Root"\n- button "Inner" ref'],
  [`<ul id="h"><li>One<li>Two</ul>${listen("click", "h")}`, '- list\n  - clickable "One" ref\n  - clickable "Two" ref'],
  [`<iframe srcdoc='<p id="i">Framed</p>${listen("click", "i")}'></iframe>`, 'clickable "Framed" ref'],
  ['<label><input type="checkbox" checked hidden>Agree</label>', 'checkbox "Agree" checked ref'],
  ['<label>Photo <input type="file" hidden></label>', 'file "Photo" ref'],
  ['<div tabindex="0">Focus</div><div draggable="true">Card</div>', '"Focus" ref\n- clickable "Card" draggable ref'],
  [`<div id="j">Tip</div>${listen("mouseenter", "j")}`, 'hoverable "Tip" ref'],
  [
    '<style>.m p { display: none } .m:hover p { display: block }</style><div class="m">Menu<p>Item</p></div>',
    'hoverable "Menu" opens-on-hover ref',
  ],
  [icon("<title>Print</title>"), 'button "Print" ref'],
  [icon('<use href="#icon-share"/>', 'aria-hidden="true"'), 'button "share" ref'],
  [icon("", 'data-testid="DeleteIcon"'), 'button "delete" ref'],
  ['<button><img src="/zoom-out.png"></button>', 'button "zoom out" ref'],
  ['<button><i class="x x-trash" aria-hidden="true"></i></button>', 'button "trash" ref'],
  ["<div><span>Town:</span><div><input></div></div>", 'textbox "Town" ref'],
  ['<div><input type="checkbox"> Remember</div>', 'checkbox "Remember" unchecked ref'],
  [
    `<div>Owner<div style="border:1px solid"><input role="combobox" aria-expanded="true" autocomplete="new-password" style="opacity:0"><span>Lucy</span></div></div>
    <div role="listbox" style="height:0;width:0;overflow:hidden"><div role="option">mirror</div></div><div style="cursor:pointer" aria-selected="true">Lucy</div>`,
    'combobox "Owner" value="Lucy" expanded ref\n- clickable "Lucy" selected ref',
  ],
  ['<input placeholder="Search password policies">', 'textbox "Search password policies" ref'],
  ['<input aria-label="Choose" autocomplete="new-password" value="SECRET">', '"Choose" (secret'],
  ['<input role="combobox" aria-label="Password" autocomplete="new-password" value="SECRET">', '"Password" (secret'],
  ['<input placeholder="Search by card number" value="SECRET">', 'number" (secret'],
  ['<p>PIN <input value="SECRET"></p>', '"PIN" (secret'],
  ['<button><i data-tabkeel-private title="SECRET">SECRET</i></button>', "- button ref"],
  ['<button aria-haspopup="menu" aria-expanded="false">More</button>', '"More" collapsed has-popup ref'],
  ['<a href="/" aria-current="page">Here</a>', '"Here" current ref'],
  ['<input type="range" aria-label="Size" min="1" max="9" value="3">', 'slider "Size" value="3" range=1..9 ref'],
  ['<input aria-label="Age" aria-invalid="true">', '"Age" invalid ref'],
  ['<div style="height:30px;overflow:auto"><p>1<p>2<p>3</div>', "- box scrolls=down ref"],
  [
    '<div style="height:30px;overflow:auto"><div style="height:900px"><p>1<p>2</div></div>',
    "box scrolls=down (more rows than are shown: scroll for them) ref",
  ],
  [
    '<table aria-rowcount="1000"><tr><td>a<td><td><svg aria-label="yes"></svg></table>',
    "(1 of 1000 rows",
    'row "a" | "" | "(yes)"',
  ],
  [
    "<table><tr><td><td>b<td><button>Go</button></table>",
    '- cell\n    - cell "b"\n    - cell\n      - button "Go" ref',
  ],
  ["<p>10<sup>6</sup> <del>5</del></p><p><math><msup><mi>x</mi><mn>2</mn></msup></math></p>", '"10^6 ~~5~~"\n- "x^2"'],
  ['<div contenteditable aria-label="Text"><p>12</p><p>34</p></div>', 'value="12\\n34"'],
];

test("every control has a ref, a name and its state", async ({ page, site, dist }) => {
  const read = await start({ page, site, dist }, seen.map(([html]) => `<h2>Case</h2>${html}`).join(""));
  const text = bare(await read());
  for (const [html, ...lines] of seen) for (const line of lines) expect.soft(text, html).toContain(line);
  expect(text).not.toMatch(/SECRET|mirror/);
});

test("what a modal covers is left out, and what lies above it is in", async ({ page, site, dist }) => {
  const read = await start({ page, site, dist }, "<body>");
  const behind = `<button style="position:fixed;z-index:5">Behind</button><p style="position:relative;margin-top:200vh">Behind</p>`;
  const popup = '<button style="position:absolute;z-index:30">Popup</button>';
  const backdrop = '<div aria-hidden="true" style="position:fixed;inset:0;z-index:10"></div>';
  const box = (attributes) =>
    `<div ${attributes} style="position:fixed;top:40%;z-index:20"><button>Sure</button></div>`;
  for (const [html, names] of [
    [popup + behind + backdrop + box(""), "Popup Sure"],
    [behind + box('role="dialog" aria-modal="true"') + popup, "Sure Popup"],
    ['<div style="position:fixed;inset:0;z-index:-1"></div><button>Sure</button>', "Sure"],
    ['<div style="position:fixed;inset:0;pointer-events:none"></div><button>Sure</button>', "Sure"],
    [`<div style="position:fixed;inset:0"><button>Sure</button></div>${popup}`, "Sure Popup"],
  ]) {
    await page.evaluate((html) => document.body.setHTMLUnsafe(html), html);
    expect((await read()).match(/Behind|Popup|Sure/g)?.join(" "), html).toBe(names);
  }
});

test("a ref holds while its element keeps its meaning", async ({ page, site, dist }) => {
  const row = (name) => `<tr><td>${name}<td><input aria-label="Count"><td>$1<td><button>Remove</button>`;
  const read = await start(
    { page, site, dist },
    `<div><div contenteditable></div><div contenteditable></div></div><table>${row("Tea")}${row("Rice")}</table>
    <label>Mail <input></label><h2>Guests</h2>
    <ul><li><input aria-label="Guest" value="Ada"><button>Drop</button><li><input aria-label="Guest" value="Bo"><button>Drop</button></ul>`,
  );
  const refs = (text) => text.match(/ref=\w+/g);
  const before = await read();
  await page.evaluate(() => {
    document.querySelector("[contenteditable]").append("Dear all");
    document.querySelector("td input").after("Too many");
    document.querySelector("tr").cells[2].textContent = "$9";
    document.querySelector("label").append(" Required");
    document.querySelector("li input").value = "Adam";
    history.replaceState(null, "", "?q=tea");
  });
  expect(refs(await read())).toEqual(refs(before));

  // As a framework removes a first row: the last one's elements go.
  await page.evaluate(() => {
    document.querySelector("td").textContent = "Rice";
    document.querySelector("li input").value = "Bo";
    for (const last of document.querySelectorAll("tr:last-child, li:last-child")) last.remove();
  });
  const after = await read();
  for (const name of ['"Remove"', '"Drop"']) expect(before).not.toContain(refOf(after, name));
  expect(refOf(after, '"Mail')).toBe(refOf(before, '"Mail'));
});

test("a query finds controls and text on a large page", async ({ page, site, dist }) => {
  const rows = Array.from({ length: 1700 }, (_, n) => `<tr><td>Order ${n}<td>Open<td><td><button>Cancel</button>`);
  const read = await start(
    { page, site, dist },
    `<h1>Orders</h1><table>${rows.join("")}</table><h2>Terms</h2><p>${"Words. ".repeat(99)}A Café refunds.</p>`,
  );
  expect(bare(await read({ query: "cancel ORDER 1234" }))).toMatch(
    /^Under "Orders":\n- row\n.*"Order 1234".*"Cancel" ref$/s,
  );
  expect(await read({ action: "read", query: "cafe" })).toMatch(/^Under "Terms":\n.*A Café refunds/);
  const many = await read({ query: "cancel" });
  expect(many).toContain("1670 more match");
  expect(many.length).toBeLessThan(9000);
  expect(await read({ query: "(zebra" })).toContain("Nothing on the page");
});

extensionTest("the extension sees the page's listeners", async ({ extension, site }) => {
  const page = await openGrantedTabs(extension, site.url);
  const url = site.add("/listens", `<p id="a">Listens</p><p>Deaf</p>${listen("click", "a")}`);
  const { id } = await page.evaluate((url) => tabs.open(url, {}), url);
  const question = { id, origin: site.url, method: "page", body: JSON.stringify({ action: "outline" }) };
  const { answer } = await page.evaluate((question) => tabs.ask(question, {}), question);
  expect(bare(JSON.parse(answer).text)).toBe('- clickable "Listens" ref\n- "Deaf"');
});
