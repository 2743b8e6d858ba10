import { expect, type Page } from "@playwright/test";

/** Grants an origin, and opens a page of the extension whose global `tabs` can read it. */
export async function openGrantedTabs(extension, origin: string): Promise<Page> {
  await extension.permit(origin);
  const page = await extension.context.newPage();
  await page.goto(`${extension.origin}/manifest.json`);
  await page.evaluate(async (url) => {
    const { sites, extensionBrowser } = await import("/browser.js");
    await sites.grant(url);
    window.tabs = extensionBrowser().tabs;
  }, origin);
  await expect.poll(() => page.evaluate(() => chrome.scripting.getRegisteredContentScripts())).toHaveLength(2);
  return page;
}
