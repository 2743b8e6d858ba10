import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { TextWriter, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js";
import type { KeyInput, Page } from "puppeteer-core";
import { expect } from "../harness/index.ts";
import type { ScriptedModel } from "../harness/model.ts";
import { test } from "./browser.ts";

/** What someone does in the IDE, with real clicks and keys. */
export function personAt(tab: Page, downloads: string) {
  const errors: string[] = [];
  tab.on("pageerror", (error) => errors.push(String(error)));
  tab.on("console", (message) => message.type() === "error" && errors.push(message.text()));

  const text = (selector: string) => tab.$$eval(selector, (all) => all.map((one) => one.textContent).join("\n"));
  const sees = (selector: string, words: string, timeout?: number) =>
    expect.poll(() => text(selector), { timeout }).toContain(words);

  /** Clicks the first match whose label or text starts with name. */
  async function click(name: string, selector = "button"): Promise<void> {
    const found = await tab.waitForFunction(
      (name, selector) =>
        [...document.querySelectorAll(selector)].find(
          (one) => one.checkVisibility() && (one.ariaLabel ?? one.textContent).trim().startsWith(name),
        ),
      { polling: 100 },
      name,
      selector,
    );
    await found.click();
  }

  async function control(key: KeyInput): Promise<void> {
    await tab.keyboard.down("Control");
    await tab.keyboard.press(key);
    await tab.keyboard.up("Control");
  }

  return {
    errors,
    text,
    sees,
    click,
    control,
    shot: (name: string) => tab.screenshot({ path: test.info().outputPath(`${name}.png`) }),
    async chooseModel(model: ScriptedModel): Promise<void> {
      for (const [label, value] of Object.entries({ "Base URL": model.config.baseURL, Model: model.config.id })) {
        await click(label, "dialog label");
        await control("a");
        await tab.keyboard.type(value);
      }
      model.reply({ calls: [{ name: "ping" }] });
      await click("Check connection");
      await sees("dialog", "scripted answers and calls tools.");
      await tab.screenshot({ path: test.info().outputPath("model.png") });
      await click("Save", "dialog button");
      await tab.waitForSelector("dialog[open]", { hidden: true });
    },
    async say(words: string, answer: string): Promise<void> {
      await tab.locator(".ide-chat textarea").click();
      await tab.keyboard.type(`${words}\n`);
      await sees(".ide-chat", answer, 120_000);
    },
    /** Exports the workspace, and gives the texts in the downloaded zip. */
    async exported(): Promise<Record<string, string>> {
      await click("Kept in this browser", "footer button");
      let entries = [];
      await expect(async () => {
        const [name, unfinished] = await readdir(downloads);
        expect(unfinished).toBeUndefined();
        const bytes = new Uint8Array(await readFile(join(downloads, name)));
        entries = await new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false }).getEntries();
        await rm(join(downloads, name));
      }).toPass({ timeout: 30_000 });
      const texts = entries.map(async (entry) => [entry.filename, await entry.getData(new TextWriter())]);
      return Object.fromEntries(await Promise.all(texts));
    },
  };
}
