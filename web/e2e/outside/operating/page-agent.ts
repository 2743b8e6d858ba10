// Operates a page as page-agent's loop does: a pause, the page's state, one action. In its model's place, the test
// looks at the page itself and picks the right index, so that only what the controller cannot do counts against it.

import type { Locator, Page } from "@playwright/test";
import type { Step, Target } from "./jobs.ts";
import type { Operator, Turn } from "./operator.ts";

/** Its loop's default `stepDelay`. */
const PAUSE_MS = 400;

/** It has no action for these, short of running a script that its model writes. */
export const lacks = ([verb]: Step): boolean => /^(press|drag|slide|upload|rightClick|selectText)$/.test(verb);

export class PageAgentOperator implements Operator {
  turns: Turn[] = [];
  readonly #page: Page;
  readonly #script: string;

  constructor(page: Page, script: string) {
    this.#page = page;
    this.#script = script;
  }

  async attach(): Promise<void> {
    await this.#page.addScriptTag({ content: this.#script });
  }

  async begin(): Promise<void> {
    this.turns = [];
  }

  async take([verb, ...rest]: Step): Promise<void> {
    if (verb === "dismiss") return;
    if (verb === "fillAll") {
      for (const [name, value] of Object.entries(rest[0])) {
        await this.take(typeof value === "string" ? ["fill", name, value] : ["click", name]);
        if (value.option) await this.take(["click", value.option]);
      }
      return;
    }
    const [target, text] = rest as [Target, string];
    let shown = await this.#observe();
    let index = await this.#indexOf(target, verb === "scroll");
    if (index === undefined && verb === "clickInVain") return;
    if (index === undefined) {
      // Its model can wait and look again, which is not counted.
      shown = await this.#observe();
      index = await this.#indexOf(target, false);
    }
    if (index === undefined) throw new Error(`Its page state has no index for ${target.selector ?? target}`);
    // Its click also sends the events of hovering.
    const [action, method, args] =
      verb === "fill"
        ? [{ input_text: { index, text } }, "inputText", [index, text]]
        : verb === "scroll"
          ? [{ scroll: { index, pixels: 100_000 } }, "scroll", [{ index, pixels: 100_000, down: true }]]
          : [{ click_element_by_index: { index } }, "clickElement", [index]];
    const { message } = await this.#page.evaluate(([method, args]) => controller[method](...args), [method, args]);
    this.turns.push({ shown, call: JSON.stringify(action), answer: message });
  }

  async end(): Promise<void> {
    this.turns.push({ shown: await this.#observe(), call: "", answer: "" });
  }

  async #observe(): Promise<string> {
    await this.#page.waitForTimeout(PAUSE_MS);
    const { header, content, footer } = await this.#page.evaluate(() => controller.getBrowserState());
    return [header, content, footer].join("\n");
  }

  #candidates(target: Target): Locator[] {
    const page = this.#page;
    if (typeof target !== "string") return [page.locator(target.selector)];
    const name = new RegExp(`^\\W*${target}\\W*$`, "i");
    const roles = ["option", "combobox", "textbox", "spinbutton"] as const;
    return [...roles.map((role) => page.getByRole(role, { name })), page.getByLabel(name), page.getByText(name)];
  }

  /** The index of the target, or else of the nearest box around it, or of the nearest that scrolls. */
  async #indexOf(target: Target, scrolling: boolean): Promise<number | undefined> {
    const found: [steps: number, index: number][] = [];
    for (const candidates of this.#candidates(target)) {
      found.push(
        ...(await candidates.evaluateAll((elements, scrolling) => {
          const indexed = [...controller.selectorMap].filter(([, { extra }]) => !scrolling || extra?.scrollable);
          const indexes = new Map(indexed.map(([index, { ref }]) => [ref, index]));
          return elements.flatMap((element) => {
            for (let box = element, steps = 0; box && (scrolling || steps < 5); box = box.parentElement, steps++)
              if (indexes.has(box)) return [[steps, indexes.get(box)]];
            return [];
          });
        }, scrolling)),
      );
    }
    return found.sort(([a], [b]) => a - b)[0]?.[1];
  }
}
