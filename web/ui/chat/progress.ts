import { signal } from "@preact/signals";
import type { Agent } from "../../sdk/agent";
import { t } from "../i18n/language";
import { failure } from "../kit/problem";
import type { Store } from "../session/store";

export type Todo = Awaited<ReturnType<Agent["todos"]>>[number];
export type Subagent = Awaited<ReturnType<Agent["subagents"]["list"]>>[number];

export function isActive({ state }: Subagent): boolean {
  return state === "running" || state === "queued";
}

/** The agent's to-do list and its sub-agents. */
export class Progress {
  readonly todos = signal<Todo[]>([]);
  readonly subagents = signal<Subagent[]>([]);
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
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
    if (read && agent === this.#store.session.current.value) [this.todos.value, this.subagents.value] = read;
  }

  /** Whether closing the agent would cut a sub-agent short. */
  busy(): boolean {
    return !this.#store.conversations.state.value?.runningElsewhere && this.subagents.value.some(isActive);
  }

  async control(action: "stop" | "resume", id: string): Promise<void> {
    const store = this.#store;
    await store.attempt(
      action === "stop" ? t("The sub-agent did not stop") : t("The sub-agent did not resume"),
      async () => {
        const { error } = await (await store.session.agent()).call("subagent_control", { action, id });
        if (error) throw failure(error.message, error.hint);
      },
    );
    await store.conversations.refresh();
  }
}
