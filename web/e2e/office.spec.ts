import { expect, test, webMCP } from "./harness/index.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const call = (name, args = {}) => ({ calls: [{ name, args }] });
const results = (model) =>
  model.requests.at(-1).body.messages.flatMap(({ role, content }) => (role === "tool" ? [content] : []));

for (const native of [true, false]) {
  for (const thread of ["worker", "page"]) {
    test(`the office app takes a request across four pages: native ${native}, ${thread} thread`, async ({
      context,
      ownBrowser,
      dist,
      model,
    }, info) => {
      const page = await (native ? await ownBrowser([webMCP]) : context).newPage();
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.message));
      await page.addInitScript(
        (options) =>
          new MutationObserver(() => {
            const panel = document.querySelector("tabkeel-agent");
            if (panel && !panel.options) panel.options = options;
          }).observe(document, { childList: true, subtree: true }),
        { thread, model: model.config },
      );
      const shot = (name) => process.env.SCREENSHOTS && page.screenshot({ path: info.outputPath(`${name}.png`) });
      const slowly = expect.configure({ timeout: 20_000 });
      await page.goto(`${dist.url}/examples/office/index.html`);
      expect(await page.evaluate(() => "__isWebMCPPolyfill" in document.modelContext)).toBe(!native);

      model.reply(
        { calls: [{ name: "get_balance" }, { name: "open_page", args: { page: "request" } }] },
        call("draft_request", { kind: "annual", from: "2027-01-04", to: "2027-01-06" }),
        call("sign_request", { cover: "Support", password: "a guess" }),
        call("sign_request", { cover: "Support" }),
        call("filter_requests", { status: "sent" }),
        "Your request is sent.",
      );
      await page.getByRole("button", { name: /^Open the agent/ }).click();
      await page.getByRole("textbox", { name: "Message" }).fill("Book 4 to 6 January and send it");
      await page.keyboard.press("Enter");

      await button(page, "Allow").click();
      const active = page.locator("form[data-tabkeel-active]");
      await slowly(active).toHaveCSS("outline-style", "dashed");
      await expect(page.getByLabel("Last day")).toHaveValue("2027-01-06");
      await expect(page.getByRole("log")).toContainText("Waiting for you to submit");
      await shot("request");
      await button(page, "Save draft").click();

      await page.waitForURL(/sign/);
      await button(page, "Allow").click();
      await slowly(page.getByRole("log")).toContainText("invalid arguments");
      await expect(page.getByLabel("Password")).toHaveValue("");
      await button(page, "Allow").click();
      // The form has toolautosubmit, yet it waits, and goes on waiting after a try without the password.
      await expect(page.getByLabel("Password")).toBeFocused();
      await button(page, "Sign and send").click();
      await page.getByLabel("Password").fill("tide-table-9");
      await page.getByLabel("Phone while away").fill("555-0142");
      await expect(active).toHaveAttribute("data-tabkeel-active", "waiting");
      await shot("sign");
      await button(page, "Sign and send").click();

      await page.waitForURL(/index/);
      await button(page, "Allow").click();
      await slowly(page.getByRole("log")).toContainText("Your request is sent.");
      await expect(page.locator("tbody tr")).toHaveCount(1);
      await expect(active).toHaveCount(0);
      await shot("overview");

      const said = results(model);
      for (const [index, name] of Object.entries({ 1: "request", 2: "sign", 4: "index" })) {
        expect(said[index]).toContain(`"navigated":"${dist.url}/examples/office/${name}.html"`);
      }
      expect(said[0]).toMatch(/annual\W+20/);
      expect(said[2]).toContain('"days":3');
      expect(said[5]).toContain('"cover":"Support"');
      expect(model.requests).toHaveLength(6);
      const { parameters } = model.requests[2].body.tools.find(
        (tool) => tool.function.name === "sign_request",
      ).function;
      expect(Object.keys(parameters.properties)).toEqual(["cover"]);
      expect(JSON.stringify(model.requests[2].body.messages)).toContain("drafts");
      expect(JSON.stringify(model.requests)).not.toMatch(/tide-table|555-0142/);
      expect(await page.evaluate(() => JSON.parse(localStorage["leave-desk/1"]).length)).toBe(3);
      expect(errors).toEqual([]);
    });
  }
}
