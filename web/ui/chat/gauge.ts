import { signal } from "@preact/signals";
import type { Agent } from "../../sdk/agent";
import { coalesce } from "../kit/coalesce";

type State = Awaited<ReturnType<Agent["state"]>>;

/** How full the context window is, and what the conversation has used. The runtime does the counting. */
export class Gauge {
  readonly reading = signal<Pick<State, "usage" | "context"> | undefined>(undefined);
  #agent: Agent | undefined;

  follow(agent: Agent): (() => void)[] {
    this.#agent = agent;
    this.reading.value = undefined;
    return (["message_end", "compaction", "agent_end"] as const).map((type) =>
      agent.on(type, () => void this.refresh()),
    );
  }

  readonly refresh: () => Promise<void> = coalesce(0, async () => {
    const agent = this.#agent;
    // An agent that cannot answer fails the user's next action too, which says why.
    const state = await agent?.state().catch(() => undefined);
    if (agent === this.#agent) this.reading.value = state;
  });
}
