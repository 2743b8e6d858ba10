import { load } from "../../platform/load";
import type { Agent, AgentEvent } from "../../sdk/agent";
import type { CreateOptions } from "../../sdk/create-options";
import type { Message } from "../../sdk/types.gen";
import { extensionBrowser } from "../browser/client";
import { type Place, report } from "./activity";
import { type Answerer, Asking } from "./asking";
import { Backlog } from "./backlog";
import { withOwnKey } from "./models";
import { TOOLSETS } from "./toolsets";

/** A side panel. */
export interface Viewer extends Answerer {
  hear(event: AgentEvent): Promise<void>;
}

export interface Attachment {
  agent: Agent;
  /** The messages that the viewer will not hear of. */
  past: Message[];
}

/** An agent of the offscreen document, with the panels that show it. */
export class Live {
  readonly place: Place;
  readonly agent: Agent;
  /** Those who have opened it without showing it, such as a task. */
  holders = 0;
  readonly #asking: Asking;
  readonly #backlog: Backlog = new Backlog();
  readonly #viewers: Set<Viewer> = new Set();
  #title = "";
  /** How the last run ended, if no panel saw it. */
  #unseen: AgentEvent<"agent_end"> | undefined;

  static async start({ model, web, ...options }: CreateOptions): Promise<Live> {
    const { create } = await load<typeof import("../../sdk/module")>(location.href, "tabkeel.mjs");
    let live: Live | undefined;
    const asking = new Asking(() => live?.report());
    const agent = await create({
      toolsets: TOOLSETS,
      ...options,
      ...asking.options,
      model: model && withOwnKey(model),
      web: { browser: extensionBrowser(() => live?.place.conversation ?? ""), ...web },
    });
    const { conversation } = await agent.state();
    live = new Live(agent, asking, { workspace: options.workspace ?? "default", conversation: conversation.id });
    return live;
  }

  private constructor(agent: Agent, asking: Asking, place: Place) {
    this.agent = { ...agent, setModel: (model) => agent.setModel(withOwnKey(model)) };
    this.place = place;
    this.#asking = asking;
    agent.on("*", (event) => this.#hear(event));
  }

  get wanted(): boolean {
    return this.holders > 0 || this.#viewers.size > 0 || this.#backlog.running;
  }

  async show(viewer: Viewer, left: AbortSignal, unseen: AgentEvent | undefined): Promise<Attachment> {
    const { past, events } = this.#backlog.divide(await this.agent.messages());
    left.throwIfAborted();
    for (const event of unseen && events.length === 0 ? [unseen] : events) viewer.hear(event).catch(() => {});
    this.#viewers.add(viewer);
    this.#asking.add(viewer, left);
    left.addEventListener("abort", () => {
      this.#viewers.delete(viewer);
      this.report();
    });
    this.#unseen = undefined;
    this.report();
    return { agent: this.agent, past };
  }

  hold(answerer: Answerer, left: AbortSignal): void {
    this.holders++;
    left.addEventListener("abort", () => this.holders--);
    this.#asking.add(answerer, left);
  }

  report(): void {
    const state = this.#asking.waiting > 0 ? "waiting" : this.#backlog.running ? "working" : this.#unseen && "ended";
    const shown = this.#viewers.size > 0;
    report(this.place, state && { state, shown, title: this.#title, end: this.#unseen });
  }

  #hear(event: AgentEvent): void {
    this.#backlog.add(event);
    // A panel may be closing, so the end counts as seen only once one says that it has heard.
    const seen = (): void => {
      if (this.#unseen !== event) return;
      this.#unseen = undefined;
      this.report();
    };
    for (const viewer of this.#viewers) viewer.hear(event).then(seen, () => {});
    if (event.type === "turn_start" && !this.#title) void this.#readTitle().catch(() => {});
    if (event.type !== "agent_start" && event.type !== "agent_end") return;
    this.#unseen = event.type === "agent_end" ? event : undefined;
    this.report();
  }

  async #readTitle(): Promise<void> {
    this.#title = (await this.agent.state()).conversation.title;
    this.report();
  }
}
