import { readFile } from "node:fs/promises";
import { expect, test } from "./harness/index.ts";

/** Starts an agent whose approvals are kept in `window.asked`, and gives the page tools as functions. */
async function start(page, thread = "worker") {
  await page.evaluate(async (thread) => {
    window.asked = [];
    const approve = (request) => {
      window.asked.push(request.target);
      window.whileAsking?.();
      return true;
    };
    window.agent = await Tabkeel.create({ thread, toolsets: ["page"], approve });
  }, thread);
  const call = (name, args) => page.evaluate(([name, args]) => window.agent.call(name, args), [name, args]);
  return {
    call,
    read: async (outline = false) => {
      const { data, error } = await call("page_read", { outline });
      expect(error).toBeUndefined();
      return data.text;
    },
    click: (ref) => call("page_click", { ref }),
    fill: (ref, value) => call("page_fill", { ref, value }),
  };
}

function refOf(text, start) {
  expect(text).toContain(start);
  return /ref=([\w-]+)/.exec(text.slice(text.indexOf(start)))[1];
}

const refAfter = (ref, steps) => ref.replace(/\d+$/, (count) => Number(count) + steps);

const stale = { ok: false, error: { code: "conflict", hint: expect.stringContaining("Read the page again") } };

/** React's own production files, joined by the least that CommonJS needs. */
async function reactScript() {
  const files = {
    react: "react/cjs/react",
    scheduler: "scheduler/cjs/scheduler",
    "react-dom": "react-dom/cjs/react-dom",
    client: "react-dom/cjs/react-dom-client",
  };
  let script = "window.modules = {};";
  for (const [name, file] of Object.entries(files)) {
    const source = await readFile(new URL(`../../node_modules/${file}.production.js`, import.meta.url), "utf8");
    script += `((exports, require) => {${source}\n})(modules["${name}"] = {}, (name) => modules[name]);`;
  }
  return script;
}

for (const thread of ["worker", "page"]) {
  test(`reads what the user sees and no secret, under Trusted Types, ${thread} thread`, async ({
    page,
    open,
    dist,
    site,
  }) => {
    const csp = `default-src 'none'; img-src *; frame-src *; style-src 'unsafe-inline'; script-src ${dist.url} 'wasm-unsafe-eval'; worker-src blob:; connect-src ${dist.url}; require-trusted-types-for 'script'; trusted-types tabkeel`;
    const violations = [];
    page.on("console", (message) => /Trusted|Content Security/.test(message.text()) && violations.push(message.text()));
    site.add("/frame", `<p id="l">Framed note</p><input aria-labelledby="l"><p data-tabkeel-private>SECRET</p>`);
    await open(
      `<nav><a href="/home">Home</a></nav><main><h1>Orders</h1><p id="l">Plain <b>text</b></p>
      <table><tr><th>Who<th>Item<tr><td rowspan="2">Ada<td>a|b<tr><td><a href="/tea">Tea</a></table>
      <ul><li>First<li>Second</ul><img src="/logo.png" alt="Logo">
      <div><template shadowrootmode="open"><button>Shadow <slot></slot></button><p data-tabkeel-private><slot name="p"></slot></p></template>slotted<i slot="p">SECRET</i><i slot="none">SECRET</i></div>
      <iframe src="/frame"></iframe><iframe src="${dist.add("/foreign", "SECRET")}"></iframe>
      <label>Password <input type="password" id="a" value="SECRET"></label><input id="b" type="password" value="SECRET">
      <input autocomplete="one-time-code" value="SECRET"><input name="cardNumber" value="SECRET"><input name="user_pwd" value="SECRET">
      <input type="hidden" value="SECRET"><p hidden id="c">SECRET</p><p style="opacity:0">SECRET</p><p style="visibility:hidden">SECRET</p>
      <details><summary>More</summary>SECRET</details><div data-tabkeel-private><label id="d" for="e">SECRET</label><button>SECRET</button></div>
      <input id="e" placeholder="Note"><button aria-labelledby="a b c d" aria-owns="d">Send <span data-tabkeel-private>SECRET</span></button>
      <select aria-label="Size"><option>Small<option data-tabkeel-private>SECRET</select>
      <label for="f" style="cursor:pointer">Consent</label><input id="f" type="checkbox" hidden data-tabkeel-private>
      <form><input name="attributes"><input name="matches"><input name="childNodes" value="Named"></form>
      <p id="late"></p></main><div role="alert">Saved</div>`,
      { "Content-Security-Policy": csp },
    );
    const { read, fill, click } = await start(page, thread);
    expect(dist.requests).not.toContain("/dom.js");
    const fetched = site.requests.filter((path) => path !== "/favicon.ico").length;
    const outline = await read(true);
    await page.evaluate(() => {
      document.getElementById("b").type = "text";
      let step = 0;
      const timer = setInterval(() => {
        document.getElementById("late").textContent = ++step < 7 ? `Loading ${step}` : "Loaded";
        if (step === 7) clearInterval(timer);
      }, 100);
    });
    const text = await read();
    for (const part of [
      "# Orders",
      "Plain **text**",
      "| Who | Item |\n| --- | --- |\n| Ada | a\\|b |\n| Ada | [Tea](/tea",
    ]) {
      expect(text).toContain(part);
    }
    for (const part of ["Second", "(image: Logo)", "another origin", "Named", "Loaded", "Saved"])
      expect(text).toContain(part);
    expect(text).not.toContain("Home");
    expect(outline).toMatch(
      /- navigation\n {2}- link "Home" ref=.*\n- main\n {2}- heading "Orders"\n {2}- "Plain text"/,
    );
    expect(outline).toContain('textbox "Password" (secret: only the user can fill it)\n');
    expect(text + outline).not.toContain("SECRET");
    expect(refOf(text, 'button "Shadow slotted"')).toBe(refOf(outline, 'button "Shadow slotted"'));

    await fill(refOf(text, 'textbox "Framed note"'), "Hello");
    await expect(page.frame({ url: /frame$/ }).locator("input")).toHaveValue("Hello");
    expect((await click(refOf(text, '"Consent"'))).error.code).toBe("denied");
    // The refs before a secret field's tell what its own would be.
    const before = refOf(text, 'textbox "Framed note"');
    expect((await fill(refAfter(before, 1), "x")).error.code).toBe("denied");
    await expect(page.locator("#a")).toHaveValue("SECRET");
    expect(site.requests.filter((path) => path !== "/favicon.ico")).toHaveLength(fetched);

    await page.evaluate(() => {
      const block = (className, textContent) =>
        Object.assign(document.createElement("div"), { className, textContent });
      const article = document.createElement("article");
      for (let count = 0; count < 4; count++) {
        article
          .appendChild(document.createElement("p"))
          .append("Tea grows on hills, and is picked by hand. ".repeat(9));
      }
      document.body.replaceChildren(block("sidebar", "Advertisement"), article);
    });
    expect(await read()).toMatch(/^Tea grows[^A]*$/);
    expect(violations).toEqual([]);
  });
}

test("operates React's controls, and a redraw gives the same element or an error", async ({ page, open, site }) => {
  await open(`<main></main><script src="${site.add("/react.js", await reactScript())}"></script>`);
  await page.evaluate(() => {
    const { createElement: h, useState } = modules.react;
    function App() {
      const [form, setForm] = useState({ name: "", note: "", day: "2030-01-01", size: "s", gift: false, letter: "" });
      const [rows, setRows] = useState(["Ada", "Bo", "Cy", "Di"]);
      Object.assign(window, { form, rows, setRows });
      const set = (key, value) => setForm({ ...form, [key]: value });
      const bind = (key) => ({ "aria-label": key, value: form[key], onChange: (e) => set(key, e.target.value) });
      const remove = (row) => h("button", { onClick: () => setRows(rows.filter((other) => other !== row)) }, "Delete");
      return h(
        "div",
        null,
        h("input", { ...bind("name"), onChange: (e) => set("name", e.target.value.toUpperCase()) }),
        h("textarea", bind("note")),
        h("input", { ...bind("day"), type: "date" }),
        h("select", bind("size"), h("option", { value: "s" }, "Small"), h("option", { value: "l" }, "Large")),
        h(
          "label",
          null,
          h("input", { type: "checkbox", checked: form.gift, onChange: () => set("gift", !form.gift) }),
          "gift",
        ),
        h("div", {
          contentEditable: true,
          "aria-label": "letter",
          onInput: (e) => set("letter", e.target.textContent),
        }),
        h("button", { disabled: true }, "Pay"),
        // With its index as key, a row's elements are reused for the next row.
        rows.map((row, key) => h("div", { key }, h("span", null, row), h("div", null, remove(row), remove(row)))),
      );
    }
    modules.client.createRoot(document.querySelector("main")).render(h(App));
  });
  const { read, click, fill } = await start(page);
  let text = await read(true);
  expect((await fill(refOf(text, '"name"'), "ada")).data.text).toContain('value="ADA"');
  const values = { note: "a\nb", size: "large", gift: "true", letter: "<b>Dear</b>" };
  for (const [key, value] of Object.entries(values))
    expect((await fill(refOf(text, `"${key}"`), value)).error).toBeUndefined();
  await fill(refOf(text, '"gift"'), "true");
  expect((await fill(refOf(text, '"day"'), "1 May")).error.hint).toContain("2030-01-31");
  expect((await fill(refOf(text, '"size"'), "Huge")).error.hint).toContain('"Small", "Large"');
  expect((await click(refOf(text, '"Pay"'))).error.message).toContain("disabled");
  expect(await page.evaluate(() => window.form)).toEqual({
    ...values,
    name: "ADA",
    day: "2030-01-01",
    size: "l",
    gift: true,
  });

  expect((await click(refOf(text, '"Bo"'))).ok).toBe(true);
  expect(await click(refOf(text, '"Bo"'))).toMatchObject(stale);
  expect(await click(refOf(text, '"Cy"'))).toMatchObject(stale);
  expect(await page.evaluate(() => window.asked.at(-1))).toBe('button "Delete" in "Bo Delete Delete"');
  expect((await click(refOf(text, '"Ada"'))).ok).toBe(true);

  text = await read(true);
  await page.evaluate(() => {
    window.whileAsking = () => modules["react-dom"].flushSync(() => window.setRows(["Ed", ...window.rows]));
  });
  expect(await click(refOf(text, '"Cy"'))).toMatchObject(stale);
  expect(await page.evaluate(() => window.rows)).toEqual(["Ed", "Cy", "Di"]);
  await page.evaluate(() => history.pushState(null, "", "/another-order"));
  expect(await fill(refOf(text, '"name"'), "Bo")).toMatchObject(stale);
});

test("a page that never rests is read, a modal hides the rest, and refs end with their page", async ({
  page,
  open,
}) => {
  await open("<button>Buy</button><dialog><button>Sure</button></dialog><p></p>");
  const first = refOf(await (await start(page)).read(), '"Buy"');
  await page.reload();
  const { call, read, click } = await start(page);
  await page.evaluate(() => setInterval(() => document.querySelector("p").append("."), 50));
  const { data } = await call("page_read", {});
  expect(data.note).toContain("still changing");
  expect(await click(first)).toMatchObject(stale);
  await page.evaluate(() => document.querySelector("dialog").showModal());
  expect(await read()).toMatch(/^\[button "Sure" ref=\S+\]$/);
  expect(await click(refOf(data.text, '"Buy"'))).toMatchObject(stale);
});

test("the agent cannot approve itself", async ({ page, open, model, site }) => {
  await open(
    `<main><h1>Shop</h1><button onclick="this.textContent = 'Bought'">Buy</button>
    <tabkeel-agent toolsets="page" api="openai-chat" base-url="${model.config.baseURL}" model="scripted"></tabkeel-agent></main>`,
  );
  // A second agent, which is allowed everything, looks at the page while the panel's question is open.
  const { read, click } = await start(page);
  const before = await read(true);
  const buy = refOf(before, '"Buy"');
  model.reply({ calls: [{ name: "page_click", args: { ref: buy } }] }, "Done.");
  await page.getByRole("textbox", { name: "Message" }).fill("Buy it");
  await page.keyboard.press("Enter");
  const approval = page.getByRole("region", { name: "Approval" });
  await expect(approval).toContainText('button "Buy" under "Shop"');

  expect(await read(true)).toBe(`- main\n  - heading "Shop"\n  - button "Buy" ref=${buy}`);
  for (let next = 1; next < 7; next++) expect(await click(refAfter(buy, next))).toMatchObject(stale);
  const allow = approval.getByRole("button", { name: "Allow", exact: true });
  await allow.evaluate((button) => button.click());
  expect(await read(true)).toBe(before);
  await allow.click();
  await expect(page.getByRole("button", { name: "Bought" })).toBeVisible();
  await expect.poll(() => model.requests.length).toBe(2);
  const sent = JSON.stringify(model.requests[1]);
  expect(sent).toContain(`untrusted_origin\\":\\"${site.url}`);
  expect(sent).toContain("Prefer the page's own tools");
});

test("the page's address is given without its query", async ({ page, open, site }) => {
  await open("<p>Hello</p>");
  const { data } = await page.evaluate(async () => {
    history.replaceState(null, "", "/in?password=hunter2#/orders?token=abc");
    return (await Tabkeel.create({ toolsets: ["page"] })).call("page_read");
  });
  expect(data.url).toBe(`${site.url}/in#/orders`);
});

test("a click says which fields kept a form from being sent", async ({ page, open }) => {
  await open(`<form onsubmit="window.sent = true; return false">
    <label>Town <input required></label><label>Note <input></label><button>Send</button></form>`);
  const { read, click, fill } = await start(page);
  const text = await read(true);
  const [town, send] = [refOf(text, 'textbox "Town"'), refOf(text, 'button "Send"')];
  const refused = (await click(send)).data.text;
  expect(refused).toMatch(new RegExp(`NOT sent.*\\n.*"Town".*ref=${town}.*fill out this field`));
  expect(refused).not.toContain("Note");
  await fill(town, "Bergen");
  expect((await click(send)).data.text).toBe(
    `Clicked button "Send". The form went to the page's own script. Nothing changed in the page's text or controls.`,
  );
  expect(await page.evaluate(() => window.sent)).toBe(true);
});
