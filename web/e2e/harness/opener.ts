import type { BrowserContext, Page } from "@playwright/test";
import { distFolder, type Site, startSite } from "./servers.ts";

/**
 * A tab that opens the tests' tabs. They then run in its process, where V8 shares the compiled code of equal scripts,
 * and of equal wasm modules while one is held. A tab from `context.newPage()` still gets a process of its own.
 */
export class Opener {
  readonly #context: BrowserContext;
  #site: Site | undefined;
  #tab: Page | undefined;

  constructor(context: BrowserContext) {
    this.#context = context;
  }

  /** Starts the tab, and starts it anew after a test that crashed its process. */
  async prepare(): Promise<void> {
    if (await this.#tab?.evaluate(() => true).catch(() => false)) return;
    await this.#tab?.close();
    this.#site ??= await startSite(distFolder);
    this.#tab = await this.#context.newPage();
    await this.#tab.goto(this.#site.add("/", "<!doctype html>"));
    await this.#tab.evaluate(async () => {
      const compile = (name: string) => WebAssembly.compileStreaming(fetch(`${name}.wasm`));
      Object.assign(window, { modules: await Promise.all(["tabkeel", "git", "esbuild"].map(compile)) });
    });
  }

  async newPage(): Promise<Page> {
    if (!this.#tab) throw new Error("The opener is not prepared.");
    const [page] = await Promise.all([
      this.#tab.waitForEvent("popup"),
      this.#tab.evaluate(() => {
        (window.open() as Window).opener = null;
      }),
    ]);
    return page;
  }

  async close(): Promise<void> {
    await this.#site?.close();
  }
}
