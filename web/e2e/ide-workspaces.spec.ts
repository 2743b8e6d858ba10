import { rename } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { dropFolder, expect, folderHandle, hold, openIde, test } from "./harness/index.ts";

const tabs = (page: Page): Locator => page.getByRole("navigation", { name: "Workspaces" }).getByRole("listitem");
const recent = (page: Page): Locator => page.getByRole("region", { name: "Recent" }).getByRole("button");

test("a first visit's start page needs no runtime", async ({ page, dist }) => {
  const held = hold();
  await page.route("**/tabkeel*.wasm*", (route) => held.until.then(() => route.abort()));
  await page.goto(`${dist.url}/ide/`);
  await expect(page.getByRole("button", { name: "Try the sample project" })).toBeVisible();
  expect(page.workers()).toEqual([]);
  held.release();
});

test("the IDE's own list of an earlier release opens whole", async ({ page, dist, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": "a", "docs/b.txt": "b" });
  await page.goto(`${dist.url}/ide/`);
  await page.evaluate(
    async ([url, folder]) => {
      const Tabkeel = await import(url);
      const put = (database, store, records) =>
        new Promise((resolve) => {
          const request = indexedDB.open(database);
          request.onupgradeneeded = () => request.result.createObjectStore(store);
          request.onsuccess = () => {
            const transaction = request.result.transaction(store, "readwrite");
            for (const [key, value] of records) transaction.objectStore(store).put(value, key);
            transaction.oncomplete = resolve;
          };
        });
      const [agent, named] = [
        await Tabkeel.create({ workspace: folder }),
        await Tabkeel.create({ workspace: "notes" }),
      ];
      const base = await agent.files.read("a.txt");
      await Promise.all([agent.close(), named.close()]);
      const key = crypto.randomUUID();
      await put("tabkeel-ide-workspaces", "workspaces", [
        [key, { key, name: folder.name, source: folder, time: 1 }],
        ["opfs-notes", { key: "opfs-notes", name: "notes", source: "notes", time: 2 }],
      ]);
      await put("tabkeel-ide-editor", "records", [
        [[key, 1, "draft", "d"], { id: "d", path: "a.txt", text: "unsaved", base, time: 1 }],
      ]);
      localStorage["tabkeel-ide:open"] = JSON.stringify(["opfs-notes", key]);
      localStorage["tabkeel-ide:front"] = JSON.stringify(key);
      localStorage[`tabkeel-ide:expanded:${key}`] = JSON.stringify(["docs"]);
    },
    [`${dist.url}/tabkeel.mjs`, await folderHandle(page, folder)],
  );
  for (const _visit of ["upgrades", "finds it upgraded"]) {
    await page.reload();
    await expect(tabs(page)).toHaveText(["notes", "project"]);
    await expect(page.locator(".cm-content")).toHaveText("unsaved");
    await expect(page.getByRole("treeitem")).toContainText(["docs", "b.txt", "a.txt"]);
  }
  await page.locator(".ide-top nav > button").click();
  await expect(recent(page)).toContainText(["notes", "project"]);
  await dropFolder(page, folder, page.locator(".ide-mark"));
  await expect(page.locator(".cm-content")).toHaveText("unsaved");
  await expect(tabs(page)).toHaveCount(2);
  const listed = await page.evaluate(
    async (url) => (await (await import(url)).create({ workspace: "notes" })).workspaces.list(),
    `${dist.url}/tabkeel.mjs`,
  );
  expect(
    listed.map(({ name }) => name),
    "reading the list made no workspace",
  ).toEqual(["project", "notes"]);
});

test("the IDE follows what the API attaches, forgets and erases", async ({ page, dist, model, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": "a" });
  const close = (name: string): Promise<void> => page.getByRole("button", { name: `Close workspace ${name}` }).click();
  const byApi = async (method: string, name: string, place?: unknown): Promise<void> => {
    // The call is refused until the closed tab's agent has ended.
    await expect(() =>
      page.evaluate(
        async ([url, method, name, place]) => {
          const { workspaces, close } = await (await import(url)).create();
          const { id } = (await workspaces.list()).find((known) => known.name === name);
          await workspaces[method](id, place).finally(close);
          dispatchEvent(new Event("focus"));
        },
        [`${dist.url}/tabkeel.mjs`, method, name, place],
      ),
    ).toPass();
  };
  await openIde(page, dist, model, folder);
  await page.getByRole("treeitem", { name: "a.txt" }).click();
  await page.locator(".cm-content").fill("unsaved");
  await close("project");
  await page.getByRole("button", { name: "Start an empty workspace" }).click();
  await close("Untitled");
  await expect(recent(page)).toContainText(["Untitled", "project"]);

  await rename(folder, `${folder}-2`);
  await byApi("attach", "project", await folderHandle(page, `${folder}-2`));
  await byApi("erase", "Untitled");
  await expect(recent(page)).toHaveText([/^project-2/]);
  await recent(page).click();
  await expect(page.locator(".cm-content")).toHaveText("unsaved");

  await close("project-2");
  await byApi("forget", "project-2");
  await expect(recent(page)).toHaveCount(0);
});
