import { signal } from "@preact/signals";
import type { Agent } from "../../sdk/agent";
import type { HostSettings } from "../session/host";

/** The page that a link leads to. A fragment names only a part of it. */
export function pageOf(url: string): string {
  return (URL.parse(url)?.href ?? url).split("#", 1)[0];
}

/** The pages that the conversation has read, to hold its answers' links against. */
export class Citations {
  /** Undefined where links are not checked: without the web toolset, or until the list is known. */
  readonly fetched = signal<ReadonlySet<string> | undefined>(undefined);
  readonly #host: HostSettings;

  constructor(host: HostSettings) {
    this.#host = host;
  }

  follow(agent: Agent): (() => void)[] {
    this.fetched.value = undefined;
    if (!this.#host.options().toolsets?.includes("web")) return [];
    let latest = 0;
    const read = async (): Promise<void> => {
      const reading = ++latest;
      const pages = await agent.web.fetched().catch(() => undefined);
      if (reading !== latest || !pages) return;
      const fetched = new Set(pages.map(({ url }) => pageOf(url)));
      if (this.fetched.value?.symmetricDifference(fetched).size !== 0) this.fetched.value = fetched;
    };
    void read();
    const events = ["turn_end", "agent_end", "conversation"] as const;
    return [...events.map((type) => agent.on(type, read)), () => void latest++];
  }
}
