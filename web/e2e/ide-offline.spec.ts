import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { dropFolder, expect, listen, test } from "./harness/index.ts";
import { distFolder } from "./harness/servers.ts";

const folder = join(distFolder, "ide");
const built = readdirSync(folder).find((name) => name.startsWith("v-")) as string;
const types = { ".html": "text/html", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

test("the IDE installs, starts offline, and keeps two versions apart", async ({ page, context, tempFolder }) => {
  // A release is the same files under another version's name. A deployment removes the one before.
  let deployed: string | undefined = "v-first";
  const host = await listen(async (request, response) => {
    if (!deployed) return response.destroy();
    const name = (request.url ?? "").replace("/apps/keel/", "").replace(deployed, built) || "index.html";
    const file = await readFile(join(folder, name)).catch(() => undefined);
    const body = name.includes("/") ? file : file?.toString().replaceAll(built, deployed);
    response.writeHead(body ? 200 : 404, { "Content-Type": types[extname(name)] ?? "text/javascript" }).end(body);
  });
  const versionsLoaded = (tab = page) =>
    tab.evaluate(() => [
      ...new Set(performance.getEntriesByType("resource").flatMap(({ name }) => name.match(/v-\w+/) ?? [])),
    ]);

  await page.goto(`${host.url}/apps/keel/`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const session = await context.newCDPSession(page);
  expect((await session.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);

  deployed = undefined;
  await page.reload();
  await dropFolder(page, await tempFolder({ "offline.txt": "here" }), page.locator(".ide"));
  await page.getByRole("dialog", { name: "Choose a model" }).getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("treeitem", { name: "offline.txt" })).toBeVisible();

  deployed = "v-second";
  const other = await context.newPage();
  await other.goto(`${host.url}/apps/keel/`);
  await other.evaluate(() => navigator.serviceWorker.ready.then((registration) => void registration.update()));
  const update = other.getByRole("button", { name: "Reload to update" });
  await expect(update).toBeVisible();
  expect(await versionsLoaded(other)).toEqual(["v-first"]);
  await Promise.all([other.waitForEvent("load"), update.click()]);
  await other.locator(".ide").waitFor();
  expect(await versionsLoaded(other)).toEqual(["v-second"]);

  // The tab that was open all along still gets its own version's files, which the host no longer has.
  await page.getByRole("treeitem", { name: "offline.txt" }).click();
  await expect(page.locator(".cm-content")).toHaveText("here");
  expect(await page.evaluate(async () => (await fetch("v-first/worker.js")).status)).toBe(200);
  expect(await versionsLoaded()).toEqual(["v-first"]);
  await host.close();
});
