import type { Page } from "@playwright/test";

/** Opens another tab at the address of page, and so on the same storage. */
export async function secondTab(page: Page): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return tab;
}

/** Kills the page's process, with its workers and with no unload event. Gives a new tab at the same address. */
export async function crash(page: Page): Promise<Page> {
  const session = await page.context().newCDPSession(page);
  const crashed = page.waitForEvent("crash");
  session.send("Page.crash").catch(() => {}); // A dead page cannot answer.
  await crashed;
  const tab = await secondTab(page);
  await page.close();
  return tab;
}
