import { keyCases, outcome, stage } from "./fixtures/keys.ts";
import { expect, test } from "./harness/index.ts";

/** Starts an agent that is allowed everything. Its functions take a control by the start of its line in the outline. */
async function start(page) {
  await page.evaluate(async () => {
    window.agent = await Tabkeel.create({ toolsets: ["page", "files"], approve: () => true });
  });
  const call = (name, args) => page.evaluate(([name, args]) => window.agent.call(name, args), [name, args]);
  const { text } = (await call("page_read", { outline: true })).data;
  const ref = (start) => {
    expect(text).toContain(start);
    return /ref=([\w-]+)/.exec(text.slice(text.indexOf(start)))[1];
  };
  return {
    press: (key, start?) => call("page_press", { key, ref: start && ref(start) }),
    fill: (start, value) => call("page_fill", { ref: ref(start), value }),
    fillAll: (values) =>
      call("page_fill", { fields: Object.entries(values).map(([start, value]) => ({ ref: ref(start), value })) }),
    state: () => page.evaluate(() => window.state),
  };
}

for (const [half, cases] of Object.entries({ text: keyCases.slice(0, 6), controls: keyCases.slice(6) })) {
  test(`keys do in ${half} what a real keyboard's do`, async ({ page, open }) => {
    await open();
    const { press } = await start(page);
    for (const [title, html, keys] of cases) {
      await page.evaluate(stage, html);
      for (const key of keys.split(" ")) await page.keyboard.press(key);
      const real = await page.evaluate(outcome);
      await page.evaluate(stage, html);
      for (const key of keys.split(" ")) expect((await press(key)).error, title).toBeUndefined();
      expect.soft(await page.evaluate(outcome), title).toEqual(real);
    }
  });
}

test("keys are spelled freely, scroll, and follow the focus into a frame and round a modal", async ({ page, open }) => {
  await open(`<input aria-label=Word value=old><iframe srcdoc="<input aria-label=Framed>"></iframe>
    <div role=listbox aria-label=Box tabindex=0 style="height: 80px; overflow: auto"><p style="height: 900px">Rows</div>
    <dialog><button>One</button><button>Two</button></dialog>`);
  const { press } = await start(page);
  await press("Ctrl+A", '"Word"');
  for (const key of ["+", "tab", "é"]) await press(key);
  await expect(page.getByLabel("Word")).toHaveValue("+");
  await expect(page.frameLocator("iframe").getByLabel("Framed")).toHaveValue("é");
  await press("Down", '"Box"');
  expect(await page.getByLabel("Box").evaluate((box) => box.scrollTop)).toBe(40);
  for (const key of ["hello", "Ctrl+", "Hyper+a"]) expect((await press(key)).error.code).toBe("invalid_arguments");

  await page.evaluate(() => document.querySelector("dialog").showModal());
  await press("shift + Tab");
  await expect(page.getByText("Two")).toBeFocused();
  await press("Esc");
  await expect(page.getByText("Two")).toBeHidden();
});

test("no key reaches a secret field, private content or the clipboard", async ({ page, open }) => {
  await open(`<input aria-label=User><input data-tabkeel-private><input type=password value=hunter22>
    <input aria-label=Trap onkeydown="this.previousElementSibling.focus()">
    <div contenteditable aria-label=Letter>Dear <b data-tabkeel-private>Ada</b></div>`);
  const { press, fill } = await start(page);
  for (const key of ["Control+v", "Cmd+C", "Shift+Insert"]) {
    expect((await press(key, '"User"')).error.code).toBe("denied");
  }
  expect((await press("Tab", '"User"')).data.text).toContain("only the user can use");
  for (const key of ["x", "Backspace", "Enter"]) expect((await press(key)).error.code).toBe("denied");
  await press("x", '"Trap"');
  expect((await press("Backspace", '"Letter"')).error.code).toBe("denied");
  expect((await fill('"Letter"', "Hi")).error.code).toBe("denied");
  const values = await page.locator("input").evaluateAll((fields) => fields.map(({ value }) => value));
  expect(values).toEqual(["", "", "hunter22", ""]);
  await expect(page.getByLabel("Letter")).toHaveText("Dear Ada");
});

test("a fill is typed and committed, and sets switches, radios and editors", async ({ page, open }) => {
  await open(`<script>state = { changes: 0 }</script>
    <input aria-label=Count type=number oninput="state.trusted = event.isTrusted" onchange="state.changes++"
      onblur="state.count = this.value = Math.min(10, this.value)">
    <input aria-label=Search onkeydown="if (event.keyCode == 13) state.search = this.value">
    <input aria-label=Day type=date onchange="state.day = this.value">
    <label><input type=checkbox style="position: absolute; clip: rect(0 0 0 0)"
      onchange="state.gift = this.checked">Gift</label>
    <button role=switch aria-checked=false onclick="state.alerts = this.ariaChecked = 'true'">Alerts</button>
    <p onchange="state.size = event.target.value">
      <label><input type=radio name=size value=s>Small</label><label><input type=radio name=size value=l>Large</label>
    <div contenteditable aria-label=Plain>Old <b>text</b></div>
    <div contenteditable aria-label=Chat onkeydown="if (event.key == 'Enter') state.sent = true" onpaste="
      state.chat = event.clipboardData.getData('text/plain'); this.append(state.chat); return false">Old</div>`);
  const { fill, fillAll, press, state } = await start(page);
  expect((await fill('"Count"', "50")).data.text).toContain('value="10"');
  const values = { Day: "2030-01-31", Gift: "true", Alerts: "true", Small: "large", Plain: "a\nb", Chat: "c\nd" };
  const { error } = await fillAll(Object.fromEntries(Object.entries(values).map(([name, v]) => [`"${name}"`, v])));
  expect(error).toBeUndefined();
  await fill('"Search"', "tea");
  await press("Return");
  expect(await state()).toEqual({
    ...{ trusted: true, changes: 1, count: 10, search: "tea", day: "2030-01-31" },
    ...{ gift: true, alerts: "true", size: "l", chat: "c\nd" },
  });
  expect(await page.getByLabel("Plain").innerText()).toBe("a\nb");
  await expect(page.getByLabel("Chat")).toHaveText("c d");
  expect((await fill('"Small"', "Huge")).error.hint).toBe('Give one of: "Small", "Large".');
});

/** Runs in the page. Each combobox gets a list that draws only the five rows in view. */
function comboboxes() {
  window.state = {};
  for (const owner of document.querySelectorAll("[role=combobox]")) {
    const name = owner.ariaLabel;
    const several = name === "Tags";
    const list = Object.assign(document.createElement("div"), { id: name, role: "listbox", hidden: true });
    list.style.cssText = "position: absolute; width: 200px; height: 100px; overflow: auto; background: white";
    list.ariaMultiSelectable = String(several);
    const rows = list.appendChild(document.createElement("div"));
    owner.setAttribute("aria-controls", name);
    owner.after(list);
    const chosen = new Set(several ? ["Item 0"] : []);
    const show = (open) => {
      [list.hidden, owner.ariaExpanded] = [!open, String(open)];
      const all = Array.from({ length: 40 }, (_, n) => `Item ${n}`).filter((text) => text.includes(owner.value ?? ""));
      const first = Math.floor(list.scrollTop / 20);
      rows.style.cssText = `box-sizing: border-box; height: ${all.length * 20}px; padding-top: ${first * 20}px`;
      const row = (text) => `<div role=option aria-selected=${chosen.has(text)} style="height: 20px">${text}</div>`;
      const html = all.slice(first, first + 5).map(row);
      if (rows.dataset.html !== html.join("")) rows.innerHTML = rows.dataset.html = html.join("");
    };
    owner.onclick = owner.oninput = () => show(true);
    owner.onblur = () => show(false);
    list.onscroll = () => show(!list.hidden);
    list.onmousedown = () => false;
    list.onclick = ({ target }) => {
      if (!several) chosen.clear();
      if (!chosen.delete(target.textContent)) chosen.add(target.textContent);
      window.state[name] = owner[owner.localName === "input" ? "value" : "textContent"] = [...chosen].join();
      show(several);
    };
  }
}

test("one fill chooses in comboboxes, and a missing option is told", async ({ page, open }) => {
  await open(`<div role=combobox aria-label=Far tabindex=0>None</div><div><input role=combobox aria-label=Typed></div>
    <div role=combobox aria-label=Tags tabindex=0>Item 0</div>`);
  await page.evaluate(comboboxes);
  const { fill, fillAll, state } = await start(page);
  const { error } = await fillAll({ '"Far"': "item 27", '"Typed"': "Item 31", '"Tags"': "Item 1\nItem 3" });
  expect(error).toBeUndefined();
  const chosen = { Far: "Item 27", Typed: "Item 31", Tags: "Item 1,Item 3" };
  expect(await state()).toEqual(chosen);

  expect((await fill('"Far"', "Item 99")).error.hint).toMatch(/"Item 0", .*"Item 39"/);
  await expect(page.getByRole("listbox")).toHaveCount(0);
  expect((await fill('"Typed"', "em 2")).data.text).toContain('none is chosen. Offered: "Item 2", "Item 20"');
  await expect(page.getByRole("listbox")).toBeVisible();
  expect(await state()).toEqual(chosen);
});

test("suggestions with no roles are chosen from, or left open", async ({ page, open }) => {
  await open(`<input aria-label=Town autocomplete=off onblur="towns.hidden = true" oninput="towns.hidden = false">
    <ul id=towns hidden style="position: absolute; cursor: pointer" onmousedown="return false"
      onclick="state = event.target.textContent"><li>Bergen</li><li>Berlin</li></ul>`);
  const { fill, state } = await start(page);
  await fill('"Town"', "Berlin");
  expect(await state()).toBe("Berlin");
  expect((await fill('"Town"', "Ber")).data.text).toContain('Offered: "Bergen", "Berlin"');
  await expect(page.getByText("Bergen")).toBeVisible();
});

test("files go to an input, to the button of a hidden one and to a drop zone", async ({ page, open }) => {
  await open(`<script>
      state = {};
      keep = async (name, files) => (state[name] = await Promise.all([...files].map((file) => file.text())));
    </script>
    <input type=file aria-label=Text accept=".txt, image/*" onchange="keep('input', this.files)">
    <input type=file id=many multiple hidden onchange="keep('button', this.files)">
    <button onclick="many.click()">Attach</button>
    <div role=button ondragover="return false" ondrop="keep('zone', event.dataTransfer.files); return false">Zone</div>
    <form onsubmit="state.sent = true; return false"><button>Send</button></form>`);
  const { fill, state } = await start(page);
  await page.evaluate(async () => {
    await window.agent.files.write("a.txt", "å");
    await window.agent.files.write("b.csv", "b");
  });
  expect((await fill('"Text"', "b.csv")).error.hint).toContain(".txt, image/*");
  expect((await fill('"Text"', "a.txt\na.txt")).error.message).toContain("takes one file");
  expect((await fill('"Send"', "a.txt")).error.message).toContain("takes no files");
  expect((await fill('"Text"', "a.txt")).error).toBeUndefined();
  expect((await fill('"Attach"', "a.txt\nb.csv")).error).toBeUndefined();
  expect((await fill('"Zone"', "b.csv")).error).toBeUndefined();
  expect(await state()).toEqual({ input: ["å"], button: ["å", "b"], zone: ["b"] });
});

test("a select is filled by its box, tags are added, and a button's upload is told once", async ({ page, open }) => {
  await open(`<div style="cursor: pointer" onclick="list.hidden = false; real.ariaExpanded = true">Fruit
      <input id=real role=combobox aria-controls=list aria-expanded=false readonly style="opacity: 0; width: 1px"
        onkeydown="list.hidden = true"></div>
    <div id=list role=listbox hidden onclick="state.fruit = event.target.textContent; this.hidden = true">
      <div role=option>Fig</div><div role=option aria-expanded=false>Berries</div></div>
    <div><p><input aria-label=Tags aria-haspopup=listbox onblur="if (!this.value) return; state.tags.push(this.value);
      this.before(Object.assign(document.createElement('b'), { textContent: this.value })); this.value = ''"></div>
    <div><p><input aria-label=Strict aria-haspopup=listbox onblur="this.value = ''"></div>
    <div><p><input aria-label=Free aria-haspopup=listbox></div>
    <button onclick="chooser.click()">Attach</button>
    <input id=chooser type=file hidden onchange="state.file = this.files[0].name">
    <script>window.state = { tags: [] }</script>`);
  const { fill, state } = await start(page);
  expect((await fill('"Fruit', "Cloudberry")).error.hint).toContain('"A / B / C"');
  expect((await fill('"Fruit', "Fig")).error).toBeUndefined();
  expect((await fill('"Tags"', "red\nblue")).data.text).not.toContain("NOT");
  expect((await fill('"Strict"', "red")).error.message).toContain('no option "red"');
  expect((await fill('"Free"', "red\nblue")).error.message).toContain("only typed");
  await page.evaluate(() => window.agent.call("write", { path: "cv.txt", content: "Ada" }));
  expect((await fill('"Attach"', "cv.txt")).data.text).not.toContain("asked for a file");
  expect(await state()).toEqual({ fruit: "Fig", tags: ["red", "blue"], file: "cv.txt" });
});

test("a slider that follows the pointer once a frame is set when frames are slow", async ({ page, open }) => {
  await open(`<div id=thumb role=slider aria-label=Volume aria-valuenow=20 tabindex=0
      style="position: absolute; left: 90px; width: 20px; height: 20px"></div>
    <script>
      window.requestAnimationFrame = (draw) => setTimeout(draw, 200);
      const follow = ({ clientX }) => requestAnimationFrame(() => (thumb.ariaValueNow = Math.round(clientX / 5)));
      thumb.onmousedown = () => (document.onmousemove = follow);
      document.onmouseup = () => (document.onmousemove = null);
    </script>`);
  const { fill } = await start(page);
  expect((await fill('"Volume"', 65)).data.text).not.toMatch(/NOT|stopped/);
  await expect(page.getByRole("slider")).toHaveAttribute("aria-valuenow", "65");
});

test("a level that opens under the pointer stays open, and a day that is spelled out is taken", async ({
  page,
  open,
}) => {
  await open(`<button role=combobox aria-label=City aria-controls=tree onclick="tree.hidden = false">Choose</button>
    <div id=tree role=tree hidden>
      <div id=land role=treeitem aria-expanded=false onmouseenter="show(true)" onclick="show(town.hidden)">France</div>
      <div id=town role=treeitem hidden onclick="window.state = 'Lyon'; tree.hidden = true">Lyon</div></div>
    <input aria-label=Day onchange="this.value = 'March 15, 2027'">
    <script>function show(open) { land.ariaExpanded = open; town.hidden = !open }</script>`);
  const { fill, state } = await start(page);
  await fill('"City"', "France / Lyon");
  expect(await state()).toBe("Lyon");
  expect((await fill('"Day"', "2027-03-15")).data.text).not.toContain("NOT");
  expect((await fill('"Day"', "2027-03-16")).data.text).toContain("NOT");
});

test("the answer that opens a calendar has a ref for every day", async ({ page, open }) => {
  const week = (first) => Array.from({ length: 7 }, (_, day) => `<td><button>${first + day}</button>`).join("");
  await open(`<button onclick="days.hidden = false">Stay</button>
    <table id=days hidden>${[1, 8, 15, 22, 29, 36].map((first) => `<tr>${week(first)}`).join("")}</table>`);
  const { press } = await start(page);
  expect((await press("Enter", '"Stay"')).data.text).toContain('button "42" ref=');
});
