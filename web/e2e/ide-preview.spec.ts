import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, openIde, test } from "./harness/index.ts";

const sample = new URL("../ide/sample/project", import.meta.url);

function partsOf(page: Page) {
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  return {
    button,
    view: (name: string) => page.locator(".ide-rail").getByRole("button", { name, exact: true }).click(),
    frame: page.locator(".ide-preview-stage iframe"),
    shown: page.frameLocator(".ide-preview-stage iframe").frameLocator("iframe"),
    output: page.getByRole("region", { name: "Console" }),
  };
}

test("the sample's error goes to the agent, and its fix shows before it is accepted", async ({
  page,
  dist,
  model,
  tempFolder,
}) => {
  const folder = await tempFolder();
  await cp(sample, folder, { recursive: true });
  const { button, view, frame, shown, output } = partsOf(page);
  await openIde(page, dist, model, folder);
  await view("Preview");
  await expect(button("Start the preview")).toBeVisible();
  expect(page.frames()).toHaveLength(1);

  await button("Start the preview").click();
  await expect(shown.getByRole("status")).toHaveText("$0.02 of $110.00 is missing.");
  await expect(output.getByRole("listitem")).toHaveText("The shares are 2 cents short of the total.src/main.ts:26");

  const before = await readFile(join(folder, "src/split.ts"), "utf8");
  const content = before.replace("() => share", "(_, i) => share + (i < total % people ? 1 : 0)");
  const call = (name: string, args = {}) => ({ calls: [{ name, args }] });
  const path = "src/split.ts";
  model.reply(call("test"), call("read", { path }), call("write", { path, content }), call("test"), "Fixed.");
  await button("Send to agent").click();
  await expect(page.getByText("Fixed.").first()).toBeVisible();
  const told = model.requests.map(({ body }) => JSON.stringify(body.messages.at(-1)));
  expect(told[0]).toMatch(/untrusted page output.*2 cents short.*src\/main\.ts:26/);
  expect(told[1]).toMatch(/failed\\":1/);
  expect(told[4]).toMatch(/passed\\":3/);

  await expect(page.getByText("Files have changed.")).toBeVisible();
  await expect(shown.getByRole("status")).toContainText("missing");
  await page.getByLabel("Reload on change").check();
  await expect(shown.getByRole("status")).toHaveText("All $110.00 is covered.");
  expect(await readFile(join(folder, path), "utf8")).toBe(before);

  await view("Review");
  await view("Preview");
  await expect(button("Start the preview")).toBeVisible();
  await expect(frame).toHaveCount(0);

  // As when the site is out of reach, and the browser has kept nothing.
  await page.evaluate(async () => Promise.all((await caches.keys()).map((name) => caches.delete(name))));
  dist.route(dist.requests.find((path) => path.endsWith("preview.html")) as string, (_, response) =>
    response.destroy(),
  );
  await button("Start the preview").click();
  await expect(page.getByText("The preview did not load")).toBeVisible();
});

test("a page gets the project's files, and not the IDE, a secret or a server", async ({
  page,
  dist,
  site,
  model,
  tempFolder,
}) => {
  const folder = await tempFolder({
    ".env": "KEY=hunter2",
    "public/data.json": '"own data"',
    "public/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>',
    "old.js": 'var classic = "classic";\nPromise.reject(new Error("<b>late</b>"));',
    "index.html": `<!doctype html><script src="old.js"></script><a href="next.html">Next</a><img src="${site.url}/img">
      <script type="module">
        const attempt = async (act) => { try { return await act() } catch { return "refused" } };
        const text = async (address) => (await fetch(address)).text();
        console.log("found", classic, ...await Promise.all([
          () => top.document.title, () => parent.document.title, () => indexedDB.open("x"),
          () => navigator.storage.getDirectory(), () => text("${site.url}/fetch"),
          () => localStorage.length, () => text("/.env"), () => text("/data.json"),
        ].map(attempt)));
        localStorage.note = "kept";
        document.body.append(Object.assign(new Image(), { src: "/dot.svg", id: "dot" }));
        null.x;
      </script>`,
    "next.html": `<p></p><script>document.querySelector("p").append(localStorage.getItem("note"))</script>
      <a href="#/two">Two</a><script>onhashchange = () => console.log("route", location.hash)</script>
      <button onclick="location = '${site.url}/leave'">Away</button>
      <button onclick="location = '${dist.url}/leave'">Home</button>`,
    "secret.html": '<script type="module">\nimport key from "./.env?raw"; console.log(key)</script>',
  });
  const { button, view, frame, shown, output } = partsOf(page);
  await openIde(page, dist, model, folder);
  await view("Preview");
  await button("Start the preview").click();
  await expect(output).toContainText(`found classic ${"refused ".repeat(5)}0 Not found "own data"`);
  await expect(output).toContainText("Error: <b>late</b>old.js:2");
  await expect(output).toContainText(/TypeError[^\n]*?index\.html:12/);
  await expect(shown.locator("#dot")).toHaveJSProperty("naturalWidth", 7);
  await page.getByLabel("Width", { exact: true }).selectOption("Phone");
  await expect(frame).toHaveCSS("width", "375px");

  await shown.getByRole("link").click();
  // Each page has a new frame, and an assertion that began in the old one ends with it.
  await expect(() => expect(shown.locator("p")).toHaveText("kept")).toPass({ timeout: 30_000 });
  await shown.getByRole("link").click();
  await expect(output).toContainText("route #/two");
  for (const name of ["Away", "Home"]) {
    await shown.getByRole("button", { name }).click();
    await expect(page.getByText("The page was stopped")).toBeVisible();
    await button("Start the preview").click();
  }
  expect(site.requests).toEqual([]);
  expect(dist.requests).not.toContain("/leave");

  await page.locator(".ide-preview-pages").getByText("secret.html").click();
  await expect(page.locator(".ide-preview-failure")).toContainText("or it is protected.secret.html:2");
  await output.getByRole("button", { name: "secret.html:2" }).click();
  await expect(output).toHaveCount(0);
});
