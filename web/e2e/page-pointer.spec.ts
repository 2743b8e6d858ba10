// The pointer of the page tools, through the DOM module that all three products load.
import type { Page } from "@playwright/test";
import { test as base, expect } from "./harness/index.ts";

type Answer = { text?: string; error?: { code: string; message: string } };

interface Pointer {
  /** Opens a page, in which `did` collects what the page's own listeners note. */
  show(body: string): Promise<void>;
  ref(name: string): Promise<string>;
  /** Acts on the control that has this name. */
  act(action: string, name?: string, more?: object): Promise<Answer>;
  did(): Promise<unknown[]>;
}

const test = base.extend<{ pointer: Pointer }>({
  pointer: async ({ page, open, dist }, use) => {
    const serve = (request: object): Promise<Answer> =>
      page.evaluate(async ([url, request]) => (await import(url)).serve(request, new AbortController().signal), [
        `${dist.url}/dom.js`,
        request,
      ] as const);
    let outline = "";
    const ref = async (name: string): Promise<string> => {
      const find = (): string | undefined =>
        outline.split("\n").flatMap((line) => (line.includes(`"${name}"`) && /ref=([\w-]+)/.exec(line)?.[1]) || [])[0];
      if (!find()) outline = (await serve({ action: "outline" })).text ?? "";
      expect(find(), `${name} in ${outline}`).toBeDefined();
      return find() as string;
    };
    await use({
      show: async (body) => {
        outline = "";
        await open(`<script>did = []</script>${body}`);
      },
      ref,
      act: async (action, name, more) => serve({ action, ref: name && (await ref(name)), ...more }),
      did: () => page.evaluate("did.splice(0)"),
    });
  },
});

const RECORDER = `<script>
  const types = "over enter move down up out leave".split(" ").flatMap((end) => ["pointer" + end, "mouse" + end]);
  for (const type of [...types, ..."click auxclick dblclick contextmenu focus blur change gotpointercapture lostpointercapture".split(" ")]) {
    document.addEventListener(type, (event) => {
      const { target: { id }, button, buttons, detail, relatedTarget } = event;
      if (id) did.push([type, id, button, buttons, detail, relatedTarget?.id].join(" "));
    }, true);
  }
  document.oncontextmenu = (event) => event.preventDefault();
</script>`;

async function realClick(page: Page, options: { button?: "right"; count?: number }): Promise<void> {
  const { x, y, width, height } = await page.evaluate("target.getBoundingClientRect().toJSON()");
  await page.mouse.move(x + width / 2, y + height / 2);
  for (let clickCount = 1; clickCount <= (options.count ?? 1); clickCount++) {
    await page.mouse.down({ button: options.button, clickCount });
    // A hand holds the button for some frames.
    await page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
    await page.mouse.up({ button: options.button, clickCount });
  }
}

test("a click has the events of a real mouse, in their order", async ({ page, pointer }) => {
  const button = (more: string = ""): string =>
    `<button id="target" aria-label="Target" ${more}><b id="word">Go</b></button>`;
  const cases: [string, string, { button?: "right"; count?: number }?][] = [
    ["plain", button()],
    ["right", button(), { button: "right" }],
    ["double", button(), { count: 2 }],
    ["no focus of its own", `<span id="target" role="button" aria-label="Target">Go</span>`],
    [
      "focus around it",
      `<span id="around" tabindex="-1"><span id="target" role="button" aria-label="Target">Go</span></span>`,
    ],
    ["pointerdown cancelled", button(`onpointerdown="return false"`)],
    ["mousedown cancelled", button(`onmousedown="return false"`)],
    ["captured", button(`onpointerdown="this.setPointerCapture(event.pointerId)"`)],
    [
      "covered once pressed",
      `${button(`onmousedown="veil.hidden = false"`)}<i id="veil" hidden style="position:fixed;inset:0"></i>`,
    ],
  ];
  for (const [name, html, options = {}] of cases) {
    const body = `<p style="height:40px"></p><div id="box"><input id="first" aria-label="First">${html}</div>${RECORDER}`;
    await page.mouse.move(0, 0);
    await pointer.show(body);
    await pointer.act("click", "First");
    await page.keyboard.type("a");
    await pointer.did();
    await pointer.act("click", "Target", options);
    const ours = await pointer.did();

    await pointer.show(body);
    await page.click("#first");
    await page.keyboard.type("a");
    await pointer.did();
    await realClick(page, options);
    // What follows the last click depends on when the browser next draws.
    const whole = (events: unknown[]): unknown[] =>
      events.slice(0, events.findLastIndex((line) => /click/.test(`${line}`)) + 1);
    expect(ours.length, name).toBeGreaterThan(10);
    expect.soft(whole(ours), name).toEqual(whole(await pointer.did()));
  }
});

test("a click finds where a person would hit its target", async ({ pointer, site }) => {
  const note = (name: string): string => `onclick="top.did.push('${name}')"`;
  site.add("/frame", `<p style="height:400px"></p><button ${note("Framed")}>Framed</button>`);
  await pointer.show(`
    <header style="position:sticky;top:0;height:60vh;background:#fff;z-index:1"></header>
    <p style="width:12ch;font-family:monospace">aaaaaaaa <a href="#" onclick="did.push('to be'); return false">to be</a></p>
    <div role="tab" aria-label="Tab" style="width:400px"><a ${note("Tab")}>Second</a></div>
    <div role="button" aria-label="Row" ${note("Row")} style="width:200px;text-align:center">x <button ${note("Delete")}>Delete</button> y</div>
    <label><input type="checkbox" ${note("Agree")} style="position:absolute;width:1px;height:1px;clip:rect(0,0,0,0)">Agree</label>
    <div style="position:relative;width:200px" ${note("Fruit")}><input aria-label="Fruit"><span style="position:absolute;inset:0">Fig</span></div>
    <div><template shadowrootmode="open"><button ${note("Slotted")}><slot></slot></button></template>Slotted</div>
    <iframe src="/frame" style="border:9px solid;padding:7px"></iframe>
    <div style="height:80px;overflow:auto"><div style="margin-top:300px;width:90px;overflow:auto"><button ${note("Deep")} style="margin-left:400px">Deep</button></div></div>
    <button ${note("Last")} style="margin:2000px 0">Last</button>
    <tabkeel-agent style="position:fixed;inset:0;z-index:9;display:block" ${note("panel")}></tabkeel-agent>`);
  for (const name of ["Last", "to be", "Tab", "Row", "Agree", "Fruit", "Slotted", "Framed", "Deep"]) {
    expect.soft((await pointer.act("click", name)).error, name).toBeUndefined();
    expect.soft(await pointer.did()).toEqual([name]);
  }
});

test("what a person cannot hit is refused, with what is in the way", async ({ page, pointer }) => {
  await pointer.show(
    `<button id="target">Target</button><div id="cover"></div><script>onpointerdown = () => did.push("down")</script>`,
  );
  await pointer.ref("Target");
  const over = `style="position:fixed;top:0;left:0;width:200px;height:60px"`;
  for (const [html, said] of [
    [
      `<div role="dialog" ${over}>Terms <i data-tabkeel-private>SECRET</i></div>`,
      `covered by a dialog that says "Terms"`,
    ],
    [`<div data-tabkeel-private ${over}>SECRET</div>`, "covered by private content"],
    ["<style>button { pointer-events: none }</style>", "takes no pointer events"],
  ]) {
    await page.evaluate(`cover.innerHTML = ${JSON.stringify(html)}`);
    const answer = await pointer.act("click", "Target");
    expect(answer.error?.message).toContain(said);
    expect(JSON.stringify(answer)).not.toContain("SECRET");
  }
  expect(await pointer.did()).toEqual([]);
});

test("hovering opens a CSS menu until the pointer moves on, and presses nothing", async ({ page, pointer }) => {
  await pointer.show(`<style>ul { display: none } @media screen { .md\\:hover\\:menu:hover > ul { display: block } }</style>
    <div class="md:hover:menu"><button>Menu</button><ul><li><button>Item</button></ul></div><button>Away</button>
    <script>for (const type of ["click", "focusin"]) addEventListener(type, ({ target }) => did.push(type + target.textContent))</script>`);
  await pointer.act("hover", "Menu");
  await expect(page.locator("ul")).toBeVisible();
  expect(await pointer.did()).toEqual([]);
  await pointer.act("click", "Item");
  expect(await pointer.did()).toEqual(["focusinItem", "clickItem"]);
  await pointer.act("hover", "Away");
  await expect(page.locator("ul")).toBeHidden();
  await page.mouse.click(600, 600);
  expect(await page.evaluate("document.styleSheets[0].cssRules[1].cssText + document.body.innerHTML")).not.toContain(
    "tabkeel-hover",
  );
});

test("drags with a captured pointer and by drag and drop, and sets sliders", async ({ page, pointer }) => {
  await pointer.show(`<button id="knob">Knob</button>
    <p role="button" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'parcel')" ondragend="did.push('end')">Parcel</p>
    <p role="button" ondrop="did.push('wall')">Wall</p>
    <input type="range" aria-label="Native" onchange="did.push(this.value)">
    <div style="width:500px"><div id="thumb" role="slider" tabindex="0" aria-label="Drawn" aria-valuemin="0" aria-valuemax="1000" aria-valuenow="0" style="width:20px;height:20px"></div></div>
    <p role="button" ondragover="return false" ondrop="did.push(event.dataTransfer.getData('text/plain'))" style="margin-top:2000px">Van</p>
    <script>
      let from;
      knob.onpointerdown = thumb.onpointerdown = (event) => { from = event; event.target.setPointerCapture(event.pointerId) };
      knob.onpointerup = (event) => did.push([event.clientX - from.clientX, event.clientY - from.clientY].map(Math.round));
      const set = (value) => { thumb.ariaValueNow = value; thumb.style.marginLeft = value / 2 + "px" };
      thumb.onpointermove = (event) => thumb.hasPointerCapture(event.pointerId) && set(Math.max(0, Math.round((event.clientX - 18) / 5) * 10));
      thumb.onkeydown = ({ key }) => set(Number(thumb.ariaValueNow) + (key === "ArrowRight" ? 1 : -1));
    </script>`);
  await pointer.act("drag", "Knob", { to: "200,90" });
  expect(await pointer.did()).toEqual([[200, 90]]);
  expect(await page.evaluate("String(knob.setPointerCapture)")).toContain("[native code]");
  expect((await pointer.act("drag", "Parcel", { to: await pointer.ref("Wall") })).text).toContain(
    "Nothing there took the drop",
  );
  await pointer.act("drag", "Parcel", { to: await pointer.ref("Van") });
  expect(await pointer.did()).toEqual(["end", "parcel", "end"]);

  const slide = async (name: string, value: string): Promise<Answer> =>
    pointer.act("fill", undefined, { fields: [{ ref: await pointer.ref(name), value }] });
  await slide("Native", "73");
  expect(JSON.stringify(await slide("Native", "101"))).toContain("from 0 to 100");
  expect(await pointer.did()).toEqual(["73"]);
  await slide("Drawn", "733");
  await expect(page.locator("#thumb")).toHaveAttribute("aria-valuenow", "733");
});

test("scrolls the page, a box, and a box that a script moves, and says what is left", async ({ page, pointer }) => {
  await pointer.show(`<div id="box" style="height:100px;overflow:auto"><p style="height:400px;margin:0"><button>Boxed</button></div>
    <div id="moved" style="height:100px;overflow:hidden"><p style="height:1000px;margin:0"><button>Moved</button></div>
    <p style="height:3000px"></p>
    <script>
      moved.onwheel = (event) => { event.preventDefault(); moved.firstChild.style.translate = "0 " + -event.deltaY + "px" };
      for (const type of ["pointerdown", "click", "focusin"]) addEventListener(type, () => did.push(type));
    </script>`);
  for (const [name, to, said] of [
    ["Boxed", "down", "The box now shows pixels 85 to 185 of 400. There is more above and below."],
    ["Boxed", "bottom", "300 to 400 of 400. There is more above, and none below."],
    ["Boxed", "down", "The box did not move"],
    ["Moved", "down", "The box now shows pixels 85 to 185 of 1000"],
    [undefined, "right", "Nothing scrolled"],
    [undefined, "bottom", "The page now shows"],
  ]) {
    expect((await pointer.act("scroll", name, { to })).text).toContain(said);
  }
  expect(await page.evaluate("[box.scrollTop, scrollY > 2000]")).toEqual([300, true]);
  expect(await pointer.did()).toEqual([]);
});

test("selects text across elements and in a field, and a button keeps the selection", async ({ page, pointer }) => {
  await pointer.show(`<div contenteditable aria-label="Note">One <b>two</b>
    three four</div><input id="field" aria-label="Field" value="red green blue"><button onclick="did.push(String(getSelection()))">Quote</button>`);
  await pointer.act("click", "Note", { text: "wo three" });
  await pointer.act("click", "Quote");
  expect(await pointer.did()).toEqual(["wo three"]);
  await pointer.act("click", "Field", { text: "green" });
  expect(await page.evaluate("[field.selectionStart, field.selectionEnd, document.activeElement.id]")).toEqual([
    4,
    9,
    "field",
  ]);
  expect((await pointer.act("click", "Note", { text: "five" })).error?.code).toBe("invalid_arguments");
});
