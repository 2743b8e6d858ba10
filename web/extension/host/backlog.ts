import type { AgentEvent } from "../../sdk/agent";
import type { Message } from "../../sdk/types.gen";

/** The events of the turn under way, which a panel that opens now needs besides the stored messages. */
export class Backlog {
  #events: AgentEvent[] = [];

  get running(): boolean {
    return this.#events[0]?.type === "agent_start";
  }

  add(event: AgentEvent): void {
    const settles = event.type === "turn_end" || (event.type === "message_end" && event.message.role === "user");
    if (event.type === "agent_start") this.#events = [event];
    else if (event.type === "agent_end") this.#events = [];
    else if (settles) this.#events.splice(1);
    else if (this.running) this.#events.push(event);
  }

  /** Drawing `past` and then hearing `events` shows each message once. */
  divide(messages: Message[]): { past: Message[]; events: AgentEvent[] } {
    const told = new Set(this.#events.flatMap((event) => ("message" in event ? [Object(event.message).id] : [])));
    const first = messages.findIndex(({ id }) => told.has(id));
    return { past: first < 0 ? messages : messages.slice(0, first), events: [...this.#events] };
  }
}
