import { type Signal, signal } from "@preact/signals";
import { t } from "../../ui/i18n/language";
import { Keys } from "../../ui/settings/keys";
import type { Activity } from "../host/activity";
import type { Offer } from "../host/offer";
import { reachHost } from "./stand-in";

/** The offscreen document, as a side panel knows it. It is started again when it is next needed. */
export class Background {
  readonly activity: Signal<Activity[]> = signal([]);
  /** Counts the times that it has died. */
  readonly deaths: Signal<number> = signal(0);
  #offer: Promise<Offer> | undefined;

  reach(): Promise<Offer> {
    this.#offer ??= this.#connect().catch((error: unknown) => {
      this.#offer = undefined;
      throw error;
    });
    return this.#offer;
  }

  async #connect(): Promise<Offer> {
    const { offer, closed } = await reachHost();
    closed.addEventListener("abort", () => {
      this.#offer = undefined;
      this.activity.value = [];
      this.deaths.value++;
    });
    await offer.watch((activity) => {
      this.activity.value = activity;
    });
    return offer;
  }
}

/** The keys are the offscreen document's, which needs them after this panel has closed. */
export class BackgroundKeys extends Keys {
  readonly #background: Background;

  constructor(background: Background) {
    super("");
    this.#background = background;
  }

  override heldFor(): string {
    return t("Until you close the browser");
  }

  override async get(address: string): Promise<string> {
    return (await this.#background.reach()).keys.get(address);
  }

  override async set(address: string, key: string, keep: boolean): Promise<void> {
    await (await this.#background.reach()).keys.set(address, key, keep).finally(() => this.refresh());
  }

  override async forget(address: string): Promise<void> {
    await (await this.#background.reach()).keys.forget(address);
    await this.refresh();
  }

  override async refresh(): Promise<void> {
    this.known.value = await (await this.#background.reach()).keys.known();
  }
}
