import type { Frame, Page } from "@playwright/test";
import { PROTOCOL as protocol } from "../platform/pairing.ts";
import { test } from "./harness/extension.ts";
import { expect, openIde } from "./harness/index.ts";

/** Posts a call as the IDE does. Silence is "nothing". */
function call(from: Page | Frame, method: string, argument?: unknown, patience = 15_000) {
  return from.evaluate(
    ([method, argument, patience, protocol]) =>
      new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = ({ data }) => resolve(data.error?.code ?? data.result);
        top?.postMessage({ type: "tabkeel-pairing:call", protocol, method, argument }, "*", [port2]);
        setTimeout(resolve, patience, "nothing");
      }),
    [method, argument, patience, protocol] as const,
  );
}

test("a paired IDE fetches with the user's login, and its answer's links are checked", async ({
  extension,
  dist,
  site,
  model,
  tempFolder,
}) => {
  site.add("/login", "<p>Welcome</p>", { "Set-Cookie": "user=1" });
  site.route("/old", (_, response) => response.writeHead(302, { Location: "/notes" }).end());
  const notes = site.route("/notes", (request, response) =>
    response.end(
      request.headers.cookie === "user=1" ? "<title>Notes</title><p>Version 3 drops Node 18.</p>" : "Log in",
    ),
  );
  const other = await extension.context.newPage();
  await other.goto(`${site.url}/login`);
  const ide = await extension.context.newPage();
  await openIde(ide, dist, model, await tempFolder());
  await ide.keyboard.press("Control+,");
  await ide.getByRole("button", { name: "Web", exact: true }).click();
  await ide.getByLabel("Let the agent use the web").check();
  await ide.getByRole("button", { name: "Save" }).click();
  await expect(ide.getByText(`and pair ${dist.url}`)).toBeVisible();
  expect(await call(ide, "searchTemplate", undefined, 300)).toBe("nothing");

  await extension.permit(site.url);
  const panel = await extension.panel();
  await panel.getByRole("tab", { name: "Sites" }).click();
  const pair = async (address: string) => {
    await panel.getByLabel("The IDE's origin").fill(address);
    await panel.getByRole("button", { name: "Pair", exact: true }).click();
  };
  await pair("the IDE");
  await expect(panel.getByRole("alert")).toContainText("not an origin");
  await pair(`${dist.url}/ide/`);
  await expect(ide.getByText("Paired with the extension", { exact: true })).toBeVisible();

  // Pairing grants no site, and gives no other call. Frames and other origins get no answer.
  expect(await call(ide, "granted", dist.url)).toBe(false);
  expect(await call(ide, "fetch", { url: `${dist.url}/ide/` })).toBe("denied");
  for (const method of ["open", "list", "grant"]) expect(await call(ide, method, notes)).toBe("denied");
  expect(await call(other, "searchTemplate", undefined, 300)).toBe("nothing");
  await other.goto(dist.add("/framing", `<iframe src="${site.url}/login"></iframe>`));
  expect(await call(other, "searchTemplate")).toBe("");
  expect(await call(other.frames()[1], "searchTemplate", undefined, 300)).toBe("nothing");

  const answer = `See [the notes](${notes}#v3), [their old address](${site.url}/old) and [a guess](${site.url}/faq).`;
  model.reply({ calls: [{ name: "web_fetch", args: { url: `${site.url}/old` } }] }, answer);
  await ide.getByRole("textbox", { name: "Message" }).fill("What changed?");
  await ide.keyboard.press("Enter");
  const hint = ide.getByText(`The extension has no access to ${site.url}`);
  await expect(hint).toBeVisible();
  expect(site.requests).not.toContain("/old");
  await panel.getByLabel("Add a site").fill(site.url);
  await panel.getByRole("button", { name: "Add", exact: true }).click();
  await expect.poll(() => call(ide, "granted", site.url)).toBe(true);
  await ide
    .getByRole("button", { name: /^(Allow|Approve)/ })
    .first()
    .click();
  const links = ide.getByRole("log").getByRole("link");
  await expect(links).toHaveText(["the notes", "their old address", /a guess\s*not fetched/]);
  expect(JSON.stringify(model.requests[1].body.messages)).toContain("Version 3 drops Node 18.");
  await expect(hint).toBeHidden();
  await ide.reload();
  await expect(links).toHaveText(["the notes", "their old address", /a guess\s*not fetched/]);

  await ide.keyboard.press("Control+,");
  await ide.getByRole("button", { name: "Web", exact: true }).click();
  await expect(ide.getByText("Paired with the extension", { exact: true })).toBeVisible();

  // The same IDE, as another release would speak.
  const speakAs = (protocol: number) =>
    ide.evaluate((protocol) => {
      const post = window.realPost ?? postMessage;
      window.realPost = post;
      window.postMessage = (data, ...rest) => post({ ...data, protocol }, ...rest);
      post({ type: "tabkeel-pairing:changed" }, "/");
    }, protocol);
  await speakAs(99);
  await expect(ide.getByText(`speaks pairing protocol 99, and cannot work with ${protocol}.`)).toBeVisible();
  await expect(ide.getByText("Not paired with the extension")).toBeVisible();
  expect(await call(ide, "fetch", { url: notes })).toBe("unavailable");
  await speakAs(protocol);
  await expect(ide.getByText("Paired with the extension", { exact: true })).toBeVisible();

  await panel.getByRole("button", { name: `Unpair ${dist.url}` }).click();
  await expect(ide.getByText("Not paired with the extension")).toBeVisible();
  expect(await call(ide, "fetch", { url: notes })).toBe("denied");
});
