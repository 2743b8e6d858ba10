import type { Agent } from "../../sdk/agent";
import type { Change } from "../../sdk/types.gen";
import { count } from "../words";
import { Cell } from "./cell";
import { problemFrom } from "./problem";
import type { Store } from "./store";

/** The staged changes, and the user's verdicts on them. */
export class Review {
  readonly changes = new Cell<Change[]>([]);
  readonly busy = new Cell(false);
  /** What the last verdict did. */
  readonly outcome = new Cell("");
  readonly #store: Store;
  #loading: Promise<void> | undefined;
  #stale = false;

  constructor(store: Store) {
    this.#store = store;
  }

  follow(agent: Agent): (() => void)[] {
    this.changes.value = [];
    this.outcome.value = "";
    void this.refresh();
    return [
      agent.on("changes", () => void this.refresh()),
      agent.on("agent_start", () => {
        this.outcome.value = "";
      }),
    ];
  }

  /** Lists the changes again. A burst of calls costs two listings, not one each. */
  refresh(): Promise<void> {
    this.#stale = true;
    this.#loading ??= this.#load().finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  /** Verdicts name their paths, so a file staged after the list was drawn is left alone. */
  accept(paths: string[]): Promise<void> {
    return this.#decide("The changes were not all accepted", async (agent) => {
      const { applied, conflicts } = await agent.changes.accept(paths);
      if (conflicts?.length) {
        this.#store.problem.value = {
          title: `${count(conflicts.length, "file")} not written`,
          message: `${conflicts.slice(0, 3).join(", ")}${conflicts.length > 3 ? " and others" : ""} changed since the agent's edit.`,
          hint: "Your version is untouched. Reject the change and ask the agent to make it again.",
        };
      }
      return applied?.length ? `Accepted ${count(applied.length, "change")}.` : "";
    });
  }

  reject(paths: string[]): Promise<void> {
    return this.#decide("The changes were not rejected", async (agent) => {
      await agent.changes.reject(paths);
      return `Rejected ${count(paths.length, "change")}.`;
    });
  }

  async #decide(title: string, verdict: (agent: Agent) => Promise<string>): Promise<void> {
    const agent = this.#store.session.current.value;
    if (!agent || this.busy.value) return;
    this.busy.value = true;
    await this.#store.attempt(title, async () => {
      this.outcome.value = await verdict(agent);
    });
    await this.refresh();
    this.busy.value = false;
  }

  async #load(): Promise<void> {
    const { session, problem, folders } = this.#store;
    while (this.#stale) {
      this.#stale = false;
      const agent = session.current.value;
      if (!agent) return;
      try {
        const changes = await agent.changes.list();
        if (agent !== session.current.value) continue;
        this.changes.value = changes;
        folders.notePending(changes.length > 0);
      } catch (error) {
        if (agent === session.current.value) problem.value = problemFrom("The changes could not be listed", error);
      }
    }
  }
}
