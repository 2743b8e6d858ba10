// Operates a page as a model does with Tabkeel: one reading, then refs from the text of the answers alone.

import type { Page } from "@playwright/test";
import { type Step, type Target, upload } from "./jobs.ts";
import type { Operator, Turn } from "./operator.ts";

export class TabkeelOperator implements Operator {
  turns: Turn[] = [];
  readonly #page: Page;

  constructor(page: Page) {
    this.#page = page;
  }

  async attach(): Promise<void> {
    await this.#page.evaluate(async (upload) => {
      window.agent = await Tabkeel.create({ toolsets: ["files", "page"], approve: () => true });
      await agent.call("write", upload);
    }, upload);
  }

  async begin(): Promise<void> {
    this.turns = [];
    await this.#call("page_read", { outline: true });
  }

  async take([verb, ...rest]: Step): Promise<void> {
    if (verb === "dismiss") return this.#call("page_press", { key: "Escape" });
    if (verb === "press") return this.#call("page_press", { key: rest[0] });
    if (verb === "fillAll") {
      const fields = Object.entries(rest[0]).map(([name, value]) => ({
        ref: this.#ref(name),
        value: String(value.option ?? value),
      }));
      return this.#call("page_fill", { fields });
    }
    const [target, value] = rest as [Target, string];
    const ref = this.#ref(target);
    switch (verb) {
      case "click":
        return this.#call("page_click", { ref });
      case "clickInVain": {
        const { error } = await this.#ask("page_click", { ref });
        if (!error) throw new Error("The click was not refused");
        return;
      }
      case "rightClick":
        return this.#call("page_click", { ref, button: "right" });
      case "selectText":
        return this.#call("page_click", { ref, text: value });
      case "hover":
        return this.#call("page_hover", { ref });
      case "scroll":
        return this.#call("page_scroll", { ref, to: value });
      case "drag":
        return this.#call("page_drag", { ref, to: value.includes(",") ? value : this.#ref(value) });
      default:
        return this.#call("page_fill", { ref, value });
    }
  }

  async end(): Promise<void> {
    this.turns.push({ shown: "", call: "", answer: "" });
  }

  /** The first control that fits, in the newest answer that has one. A name may end with an icon's. */
  #ref(target: Target): string {
    const fits = typeof target === "string" ? new RegExp(`^[^"]*"\\W*${target}( [a-z]+)?\\W*"`, "i") : target.line;
    const lines = this.turns.toReversed().flatMap(({ answer }) => answer.split("\n"));
    const ref = lines.find((line) => fits.test(line) && /\bref=/.test(line))?.match(/\bref=([\w-]+)/)?.[1];
    if (!ref) throw new Error(`No answer has a ref for ${fits}`);
    return ref;
  }

  async #ask(name: string, args: object): Promise<{ error?: object }> {
    const envelope = await this.#page.evaluate(([name, args]) => agent.call(name, args), [name, args]);
    // As a model gets it: a line of JSON with the page's origin, and then the text.
    const { text = "", ...data } = envelope.data ?? {};
    const heading = JSON.stringify({ ...envelope, data, untrusted_origin: new URL(this.#page.url()).origin });
    this.turns.push({ shown: "", call: name + JSON.stringify(args), answer: `${heading}\n${text}` });
    return envelope;
  }

  async #call(name: string, args: object): Promise<void> {
    if ((await this.#ask(name, args)).error) throw new Error(`${name} failed`);
  }
}
