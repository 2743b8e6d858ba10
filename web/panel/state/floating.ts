import { Cell } from "./cell";
import type { Host } from "./options";

/** Whether the panel floats over the page, and whether it is open there. */
export class Floating {
  readonly enabled = new Cell(false);
  readonly open = new Cell(false);
  /** Resolves when the panel is first on screen. */
  readonly shown: Promise<void>;
  readonly #host: Host;
  readonly #key: string;
  #show = (): void => {};

  constructor(host: Host) {
    this.#host = host;
    this.#key = `tabkeel-panel-open:${host.id}`;
    this.shown = new Promise((resolve) => {
      this.#show = resolve;
    });
    try {
      this.open.value = sessionStorage.getItem(this.#key) === "1";
    } catch {
      // Where the browser refuses storage, each page starts closed.
    }
    this.readHost();
  }

  readHost(): void {
    this.enabled.value = this.#host.hasAttribute("floating");
    if (this.open.value || !this.enabled.value) this.#show();
  }

  /** The choice lasts across the pages of this tab. */
  setOpen(open: boolean): void {
    this.open.value = open;
    if (open) this.#show();
    try {
      sessionStorage.setItem(this.#key, open ? "1" : "0");
    } catch {
      // As above.
    }
  }
}
