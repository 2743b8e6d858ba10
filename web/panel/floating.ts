import { signal } from "@preact/signals";
import type { Host } from "../ui/session/host";

/** Whether the panel floats over the page, and whether it is open there. */
export class Floating {
  readonly enabled = signal(false);
  readonly open = signal(false);
  /** Resolves when the panel is first on screen, or has a run to take over from the last page. */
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
      if (sessionStorage.getItem(`${this.#key}:running`)) this.#show();
      sessionStorage.removeItem(`${this.#key}:running`);
    } catch {
      // Where the browser refuses storage, each page starts closed.
    }
    this.readHost();
  }

  readHost(): void {
    this.enabled.value = this.#host.hasAttribute("floating");
    if (this.open.value || !this.enabled.value) this.#show();
  }

  /** Has the next page start its agent even if the panel is closed. */
  handOver(): void {
    try {
      sessionStorage.setItem(`${this.#key}:running`, "1");
    } catch {
      // As above.
    }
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
