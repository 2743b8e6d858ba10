import type { CreateOptions } from "../../sdk/create-options";
import type { KnownKey } from "../../ui/settings/keys";
import { type Activity, activity } from "./activity";
import { attach } from "./agents";
import type { Attachment, Viewer } from "./live";
import { keys } from "./models";

/** What the offscreen document does for a side panel. */
export interface Offer {
  attach(options: CreateOptions, viewer: Viewer): Promise<Attachment>;
  /** Tells what the agents are doing, now and at each change. */
  watch(hear: (activity: Activity[]) => unknown): Promise<void>;
  keys: Pick<typeof keys, "get" | "set" | "forget"> & { known(): Promise<KnownKey[]> };
}

export function offer(left: AbortSignal): Offer {
  return {
    attach: (options, viewer) => attach(options, viewer, left),
    async watch(hear) {
      const tell = (): void => void Promise.try(hear, activity.value).catch(() => {});
      left.addEventListener("abort", activity.subscribe(tell));
      tell();
    },
    keys: {
      get: (address) => keys.get(address),
      set: (address, key, keep) => keys.set(address, key, keep),
      forget: (address) => keys.forget(address),
      known: () => keys.refresh().then(() => keys.known.value),
    },
  };
}
