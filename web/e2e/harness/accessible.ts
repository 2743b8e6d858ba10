import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, type Page } from "@playwright/test";
import type axe from "axe-core";

const source = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

interface Scope {
  /** Selectors of the parts to check. The default is the whole page. */
  parts?: string[];
  /** Only these rules. */
  rules?: string[];
  /** Leaves out what axe rates minor or moderate. */
  serious?: boolean;
}

/** Fails on whatever axe finds wrong in the page's own frame. */
export async function expectAccessible(page: Page, scope: Scope = {}): Promise<void> {
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(`${source};0`);
  const found = await page.evaluate(async ({ parts, rules, serious }) => {
    const { run } = (window as unknown as { axe: typeof axe }).axe;
    const options: axe.RunOptions = { iframes: false, resultTypes: ["violations"], ...(rules && { runOnly: rules }) };
    const { violations } = await run(parts ? { include: parts } : document, options);
    return violations
      .filter(({ impact }) => !serious || impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]);
  }, scope);
  expect(found).toEqual([]);
}

/** The rules whose outcome a theme can change. */
export const colourRules = ["color-contrast", "link-in-text-block"];

/** Checks a page with a panel in both of the panel's themes. */
export async function expectAccessiblePanel(page: Page): Promise<void> {
  for (const theme of ["light", "dark"]) {
    await page.locator("tabkeel-agent").evaluate((element, theme) => element.setAttribute("theme", theme), theme);
    await expectAccessible(page, theme === "dark" ? { rules: colourRules } : {});
  }
}
