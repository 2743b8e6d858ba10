import { signal } from "@preact/signals";
import type { Agent, AgentEvent } from "../../sdk/agent";
import { t } from "../i18n/language";
import type { Problems } from "../kit/problem";
import type { Front } from "../session/front";
import type { Preferences } from "../session/preferences";
import type { Session } from "../session/session";

export type Recipe = Awaited<ReturnType<Agent["recipes"]["save"]>>;
export type Draft = Awaited<ReturnType<Agent["recipes"]["draft"]>>;

/** The last recipe that was run, as far as it has come. */
export interface Replay {
  id: string;
  /** One for each step that has begun. */
  results: AgentEvent<"recipe">["result"][];
  stop?: Awaited<ReturnType<Agent["recipes"]["run"]>>["stop"];
}

interface Needs {
  preferences: Preferences;
  problems: Problems;
  front: Front;
  session: Session;
}

/** The saved recipes, and the last run as a draft of one. */
export class Recipes {
  readonly saved = signal<Recipe[]>([]);
  /** The last run, if it finished and has steps. */
  readonly offer = signal<Draft | undefined>(undefined);
  /** What the person is about to save. */
  readonly editing = signal<Draft | undefined>(undefined);
  readonly replay = signal<Replay | undefined>(undefined);
  /** The id of the recipe whose form is unfolded. */
  readonly open = signal("");
  /** Cleared by a host that has no Recipes tab. */
  offered: boolean = true;
  readonly #needs: Needs;
  #stop: AbortController | undefined;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  follow(agent: Agent): (() => void)[] {
    this.offer.value = undefined;
    void this.#refresh(agent);
    return [
      agent.on("agent_start", () => {
        this.offer.value = undefined;
      }),
      agent.on("agent_end", () => void this.#refresh(agent)),
      agent.on("recipe", ({ id, step, result }) => {
        const replay = this.replay.value;
        if (replay?.id !== id || replay.stop) return;
        this.replay.value = { id, results: [...replay.results.slice(0, step), result] };
      }),
    ];
  }

  async #refresh(agent: Agent): Promise<void> {
    // An agent that cannot answer fails the user's next action too, which says why.
    const read = await Promise.all([agent.recipes.list(), agent.recipes.draft()]).catch(() => undefined);
    if (!read || agent !== this.#needs.session.current.value) return;
    const [saved, draft] = read;
    this.#list(saved);
    this.offer.value = this.offered && draft.steps.length > 0 ? draft : undefined;
  }

  #list(saved: Recipe[]): void {
    this.saved.value = saved;
    const { preferences } = this.#needs;
    if (Boolean(preferences.read().recipes) !== saved.length > 0) preferences.write({ recipes: saved.length > 0 });
  }

  async load(): Promise<void> {
    await this.#act(t("The recipes could not be listed"), async () => {});
  }

  edit(draft: Draft | undefined): void {
    this.editing.value = draft;
    this.#needs.front.show(draft ? "recipes" : "chat");
  }

  async save(draft: Draft): Promise<void> {
    await this.#act(t("The recipe was not saved"), async (agent) => {
      const recipe = await agent.recipes.save(draft);
      this.saved.value = [...this.saved.value, recipe];
      this.open.value = recipe.id;
      this.editing.value = undefined;
      this.offer.value = undefined;
    });
  }

  async delete(id: string): Promise<void> {
    await this.#act(t("The recipe was not deleted"), (agent) => agent.recipes.delete(id));
  }

  async run(id: string, values: Record<string, string>): Promise<void> {
    if (this.#stop) return;
    this.#stop = new AbortController();
    const { signal } = this.#stop;
    this.replay.value = { id, results: [] };
    const ran = await this.#needs.problems.attempt(t("The recipe did not start"), async () => {
      const agent = await this.#needs.session.agent();
      this.replay.value = { id, ...(await agent.recipes.run(id, values, { signal })) };
    });
    if (!ran) this.replay.value = undefined;
    this.#stop = undefined;
  }

  stop(): void {
    this.#stop?.abort();
  }

  async #act(failure: string, action: (agent: Agent) => Promise<unknown>): Promise<void> {
    await this.#needs.problems.attempt(failure, async () => {
      const agent = await this.#needs.session.agent();
      await action(agent);
      this.#list(await agent.recipes.list());
    });
  }
}
