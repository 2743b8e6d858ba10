import { signal } from "@preact/signals";
import type { Agent } from "../../sdk/agent";

type State = Awaited<ReturnType<Agent["state"]>>;

/** How full the context window is, and what the conversation has used. The runtime does the counting. */
export class Gauge {
  readonly reading = signal<Pick<State, "usage" | "context"> | undefined>(undefined);
  #agent: Agent | undefined;
  #loading = false;
  #stale = false;

  follow(agent: Agent): (() => void)[] {
    this.#agent = agent;
    this.reading.value = undefined;
    return (["message_end", "compaction", "agent_end"] as const).map((type) =>
      agent.on(type, () => void this.refresh()),
    );
  }

  /** A burst of calls costs two readings, not one each. */
  async refresh(): Promise<void> {
    this.#stale = true;
    if (this.#loading) return;
    this.#loading = true;
    while (this.#stale) {
      this.#stale = false;
      const agent = this.#agent;
      // An agent that cannot answer fails the user's next action too, which says why.
      const state = await agent?.state().catch(() => undefined);
      if (agent === this.#agent) this.reading.value = state;
    }
    this.#loading = false;
  }
}
