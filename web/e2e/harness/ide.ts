import type { Page } from "@playwright/test";
import { dropFolder } from "./folders.ts";
import type { ScriptedModel } from "./model.ts";
import type { Site } from "./servers.ts";

/** Opens the IDE on a folder from disk, as on a later visit: the model is chosen already. */
export async function openIde(page: Page, dist: Site, model: ScriptedModel, folder: string): Promise<void> {
  await page.addInitScript((baseURL) => {
    const settings = { version: 1, model: { api: "openai-chat", baseURL, id: "scripted" } };
    if (window === top) localStorage["tabkeel-panel:ide"] ??= JSON.stringify(settings);
  }, `${model.url}/v1`);
  await page.goto(`${dist.url}/ide/`);
  await page.locator(".ide").waitFor();
  await dropFolder(page, folder, page.locator(".ide"));
  await page.locator(".ide-bench").waitFor();
}
