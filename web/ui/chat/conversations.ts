import { signal } from "@preact/signals";
import type { Agent, CreateOptions } from "../../sdk/agent";
import type { Info, Message, State } from "../../sdk/types.gen";
import { t } from "../i18n/language";
import { download } from "../kit/download";
import { failure, problemFrom } from "../kit/problem";
import type { Create } from "../session/session";
import type { Store } from "../session/store";

/** A tab that dies in mid-run announces nothing, so its follower asks this often. */
const WATCH_MS = 2000;

/** Which stored conversation is on screen, and the others of its workspace. */
export class Conversations {
  /** The agent's state when it was last read. */
  readonly state = signal<State | undefined>(undefined);
  /** Whether the list is shown in place of the messages. */
  readonly browsing = signal(false);
  readonly list = signal<Info[] | undefined>(undefined);
  readonly #store: Store;
  /** By workspace. It comes before the preferences, which other tabs write too. */
  readonly #shown = new Map<string, string>();
  #opened: { workspace: string; state: State; messages: Message[] } | undefined;
  #workspace = "";
  /** Whether the stored messages may hold some that were not drawn. */
  #behind = false;
  #stale = false;
  #reading: Promise<void> | undefined;
  #watch = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  /** The id of the conversation to open in a workspace, if there is one. */
  last(workspace: CreateOptions["workspace"]): string | undefined {
    const key = this.#store.keyOf(workspace);
    const store = this.#store;
    const chosen = this.#shown.get(key) ?? store.hostOptions().conversation;
    return chosen ?? store.preferences.inTab(key) ?? store.preferences.read().conversations?.[key];
  }

  /** Lets the host's choice count again. */
  yieldToHost(): void {
    this.#shown.clear();
  }

  /** Starts an agent and reads its conversation, so that no run begins before the past is drawn. */
  async load(create: Create, { mode, ...options }: CreateOptions): Promise<Agent> {
    const agent = await create(options);
    try {
      const messages = await agent.messages();
      // What was begun in Plan must not resume in Act, so only a new conversation takes the panel's mode.
      if (mode && messages.length === 0) await agent.setMode(mode);
      this.#opened = { workspace: this.#store.keyOf(options.workspace), state: await agent.state(), messages };
      return agent;
    } catch (error) {
      await agent.close();
      throw error;
    }
  }

  follow(agent: Agent): (() => void)[] {
    if (this.#opened) {
      const { workspace, state, messages } = this.#opened;
      this.#opened = undefined;
      this.#workspace = workspace;
      this.#shown.set(workspace, state.conversation.id);
      this.#store.mode.value = state.mode;
      this.#store.transcript.replace(messages);
      this.list.value = undefined;
      this.#take(state);
      if (messages.length > 0) this.#remember(state.conversation.id);
    }
    return [
      agent.on("conversation", () => void this.catchUp()),
      agent.on("message_end", ({ message }) => {
        if (message.role !== "user") return;
        this.#remember(this.state.value?.conversation.id);
        void this.refresh();
      }),
      agent.on("agent_end", () => void this.refresh()),
      agent.on("notice", () => void this.refresh()),
      () => clearTimeout(this.#watch),
    ];
  }

  /** Draws what another agent has added. During a run of the panel's own, that waits for its end. */
  catchUp(): Promise<void> {
    this.#behind = true;
    return this.refresh();
  }

  /** Reads the state again. A burst of calls costs two readings, not one each. */
  refresh(): Promise<void> {
    this.#stale = true;
    this.#reading ??= this.#read().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async browse(): Promise<void> {
    this.browsing.value = true;
    this.browsing.value &&= await this.#change(t("The conversations could not be listed"), async () => {});
  }

  /** Without an id, starts a new conversation. */
  async open(id?: string): Promise<void> {
    await this.#store.attempt(t("The conversation was not opened"), () => this.#switchTo(id));
  }

  rename(id: string, title: string): Promise<boolean> {
    return this.#change(t("The conversation was not renamed"), (agent) => agent.conversations.rename(id, title));
  }

  fork(id: string): Promise<boolean> {
    return this.#change(t("The conversation was not forked"), async (agent) => {
      this.#refuseDuringRun();
      await this.#switchTo((await agent.conversations.fork(id)).id);
    });
  }

  delete(id: string): Promise<boolean> {
    return this.#change(t("The conversation was not deleted"), async (agent) => {
      await agent.conversations.delete(id);
      if (id !== this.state.value?.conversation.id) return;
      await this.#store.restart({ conversation: undefined });
      this.#remember(undefined);
    });
  }

  export({ id, title }: Info): Promise<boolean> {
    return this.#change(t("The conversation was not exported"), async (agent) => {
      const name = title.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim();
      download(await agent.conversations.export(id), `${name || "conversation"}.json`);
    });
  }

  import(file: File): Promise<boolean> {
    return this.#change(t("“{name}” was not imported", { name: file.name }), (agent) =>
      agent.conversations.import(file),
    );
  }

  #change(title: string, action: (agent: Agent) => Promise<unknown>): Promise<boolean> {
    const { session } = this.#store;
    return this.#store.attempt(title, async () => {
      await action(await session.agent());
      this.list.value = await (await session.agent()).conversations.list();
      await this.refresh();
    });
  }

  async #switchTo(id: string | undefined): Promise<void> {
    const current = this.state.value?.conversation;
    if (id ? id !== current?.id : current?.messages !== 0 || this.#store.chat.running.value) {
      this.#refuseDuringRun();
      await this.#store.restart({ conversation: id });
      this.#remember(id);
    }
    this.browsing.value = false;
  }

  #refuseDuringRun(): void {
    if (this.#store.chat.running.value || this.#store.progress.busy()) {
      throw failure(t("The agent is still working in this conversation."), t("Stop it, or wait until it ends."));
    }
  }

  #remember(id: string | undefined): void {
    const { preferences } = this.#store;
    preferences.keepInTab(this.#workspace, id);
    preferences.write({ conversations: { ...preferences.read().conversations, [this.#workspace]: id } });
  }

  #take(state: State): void {
    this.state.value = state;
    this.#store.gauge.reading.value = state;
    clearTimeout(this.#watch);
    if (state.runningElsewhere) this.#watch = window.setTimeout(() => void this.refresh(), WATCH_MS);
  }

  async #read(): Promise<void> {
    const { session, problem } = this.#store;
    while (this.#stale) {
      this.#stale = false;
      const agent = session.current.value;
      try {
        if (agent) await this.#readFrom(agent);
      } catch (error) {
        if (agent === session.current.value)
          problem.value ??= problemFrom(t("The conversation could not be read"), error);
      }
    }
  }

  async #readFrom(agent: Agent): Promise<void> {
    const { session, chat, transcript, progress } = this.#store;
    const state = await agent.state();
    if (agent !== session.current.value) return;
    if (this.state.value?.runningElsewhere && !state.runningElsewhere) this.#behind = true;
    this.#take(state);
    if (!this.#behind || chat.running.value) return;
    this.#behind = false;
    const messages = await agent.messages();
    if (agent !== session.current.value) return;
    if (chat.running.value) this.#behind = true;
    else transcript.extend(messages);
    await progress.refresh(agent);
  }
}
