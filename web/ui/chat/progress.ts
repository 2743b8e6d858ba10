import { signal } from "@preact/signals";
import type { Agent } from "../../sdk/agent";
import type { Session } from "../session/session";

export type Todo = Awaited<ReturnType<Agent["todos"]>>[number];
export type Subagent = Awaited<ReturnType<Agent["subagents"]["list"]>>[number];

export function isActive({ state }: Subagent): boolean {
  return state === "running" || state === "queued";
}

/** The agent's to-do list and its sub-agents. */
export class Progress {
  readonly todos = signal<Todo[]>([]);
  readonly subagents = signal<Subagent[]>([]);
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  follow(agent: Agent): (() => void)[] {
    this.todos.value = [];
    this.subagents.value = [];
    void this.refresh(agent);
    return [
      agent.on("todos", ({ todos }) => {
        this.todos.value = todos;
      }),
      agent.on("subagent", (child) => {
        const known = this.subagents.value;
        const at = known.findIndex(({ id }) => id === child.id);
        this.subagents.value = at < 0 ? [...known, child] : known.with(at, child);
      }),
    ];
  }

  async refresh(agent: Agent): Promise<void> {
    // An agent that cannot answer fails the user's next action too, which says why.
    const read = await Promise.all([agent.todos(), agent.subagents.list()]).catch(() => undefined);
    if (read && agent === this.#session.current.value) [this.todos.value, this.subagents.value] = read;
  }
}
