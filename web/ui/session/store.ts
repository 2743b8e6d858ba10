import { signal } from "@preact/signals";
import type { CreateOptions, Mode } from "../../sdk/agent";
import { Approvals } from "../chat/approvals";
import { Chat } from "../chat/chat";
import { Citations } from "../chat/citations";
import { Conversations } from "../chat/conversations";
import { Gauge } from "../chat/gauge";
import { Progress } from "../chat/progress";
import { Questions } from "../chat/questions";
import { Recipes } from "../chat/recipes";
import { Transcript } from "../chat/transcript";
import { t } from "../i18n/language";
import { inFormWords, type Problem, problemFrom } from "../kit/problem";
import { Review } from "../review/review";
import { Inspector } from "../settings/inspector";
import { Keys } from "../settings/keys";
import { addressOf, ModelChoice, type ModelForm } from "../settings/model";
import { Relay } from "../settings/relay";
import { Floating } from "./floating";
import { Folders } from "./folders";
import { type Host, hostOptions } from "./options";
import { Preferences } from "./preferences";
import { type Create, Session } from "./session";

/** For a page that has a store for each of several workspaces. */
export interface Siblings {
  keys?: Keys;
  /** Tells this store's folder from others of the same name. */
  folderKey?: string;
}

/** Everything that the views draw. Each part follows the agent's events for itself. */
export class Store {
  readonly view = signal("chat");
  /** The failure of the user's last action. */
  readonly problem = signal<Problem | undefined>(undefined);
  readonly mode = signal<Mode>("act");
  readonly hostWorkspace = signal<CreateOptions["workspace"]>(undefined);
  /** Whether the agent has the file tools. Without them, folders and changes are out of the way. */
  readonly usesFiles = signal(true);
  readonly transcript = new Transcript();
  readonly approvals = new Approvals();
  readonly questions = new Questions();
  readonly conversations: Conversations = new Conversations(this);
  readonly progress: Progress = new Progress(this);
  readonly chat: Chat = new Chat(this);
  readonly review: Review = new Review(this);
  readonly folders: Folders = new Folders(this);
  readonly inspector: Inspector = new Inspector(this);
  readonly recipes: Recipes = new Recipes(this);
  readonly citations: Citations = new Citations(this);
  readonly gauge = new Gauge();
  readonly relay = new Relay();
  readonly preferences: Preferences;
  readonly floating: Floating;
  readonly keys: Keys;
  readonly model: ModelChoice;
  readonly session: Session;
  readonly #host: Host;
  readonly #folderKey: string | undefined;
  readonly #restored: Promise<void>;
  /** The host's options as they were last applied. */
  #applied: CreateOptions;

  constructor(host: Host, create: Create, { keys, folderKey }: Siblings = {}) {
    this.#host = host;
    this.#folderKey = folderKey;
    this.#applied = this.hostOptions();
    this.mode.value = this.#applied.mode ?? "act";
    this.hostWorkspace.value = this.#applied.workspace;
    this.usesFiles.value = this.#applied.toolsets?.includes("files") ?? true;
    this.preferences = new Preferences(host.id);
    this.chat.keepDraft("");
    this.floating = new Floating(host);
    this.keys = keys ?? new Keys(host.id);
    this.#readRelay();
    this.model = new ModelChoice(this.preferences, this.keys, this.relay, () => this.hostOptions().model);
    this.session = new Session(
      (options) => this.conversations.load(create, options),
      (overrides) => this.#createOptions(overrides),
    );
    for (const part of [this.transcript, this.chat, this.review, this.gauge, this.conversations, this.progress])
      this.session.follow((agent) => part.follow(agent));
    this.session.follow((agent) => this.recipes.follow(agent));
    this.session.follow((agent) => this.citations.follow(agent));
    this.session.follow((agent) => [
      agent.on("mode", ({ mode }) => {
        this.mode.value = mode;
      }),
    ]);
    this.session.follow((agent) => {
      void this.folders.moved.follow(agent);
      return [];
    });
    this.session.follow(() => {
      const onHide = (): void => {
        if (this.chat.running.value) this.floating.handOver();
      };
      addEventListener("pagehide", onHide);
      return [() => removeEventListener("pagehide", onHide)];
    });
    this.#restored = this.folders.restore();
    this.#startIfExposed();
    void Promise.all([this.#restored, this.floating.shown]).then(() => {
      const last = this.conversations.last(this.folders.open.value ?? this.hostOptions().workspace);
      if (last || this.folders.mayHoldChanges())
        void this.attempt(t("The agent could not start"), () => this.session.agent());
    });
  }

  hostOptions(): CreateOptions {
    return hostOptions(this.#host);
  }

  /** What a workspace is called in the preferences. */
  keyOf(workspace: CreateOptions["workspace"] = "default"): string {
    return typeof workspace === "string" ? `opfs:${workspace}` : `folder:${this.#folderKey ?? workspace.name}`;
  }

  show(view: string): void {
    this.problem.value = undefined;
    this.conversations.browsing.value = false;
    this.view.value = view;
  }

  /** Runs an action of the user's and shows its failure. It reports whether the action worked. */
  async attempt(title: string, action: () => Promise<unknown>): Promise<boolean> {
    this.problem.value = undefined;
    try {
      await action();
      return true;
    } catch (error) {
      this.problem.value = problemFrom(title, error);
      return false;
    }
  }

  async setMode(mode: Mode): Promise<void> {
    await this.attempt(t("The mode was not changed"), async () => {
      await (await this.session.started())?.setMode(mode);
      this.mode.value = mode;
    });
  }

  /** Hands the settings to the runtime, which checks them, and keeps them only if it agrees. */
  async saveModel(form: ModelForm, keepKey: boolean): Promise<void> {
    this.problem.value = undefined;
    // The runtime gets a way to ask for the key, not the key, so that forgetting it is enough.
    const model = this.model.option({ ...form, key: "" });
    try {
      const agent = await this.session.started();
      await (agent ? agent.setModel(model) : this.session.replace({ model }));
    } catch (error) {
      this.problem.value = inFormWords(problemFrom(t("The model was not saved"), error));
      return;
    }
    const address = addressOf(form);
    const key = form.key || (await this.keys.get(address));
    const stored = key ? this.keys.set(address, key, keepKey) : Promise.resolve();
    const problem = await stored.then(
      () => undefined,
      (error: unknown) => ({
        ...problemFrom(t("The browser did not store your choice of key"), error),
        hint: t("The key works until you leave this page."),
      }),
    );
    this.model.choose(form);
    void this.gauge.refresh();
    this.show("chat");
    this.problem.value = problem;
  }

  /** Follows a choice of model that was made in another store. */
  async takeRememberedModel(): Promise<void> {
    this.model.reset();
    const model = this.model.current.value;
    try {
      if (model) await (await this.session.started())?.setModel(model);
      await this.gauge.refresh();
    } catch (error) {
      this.problem.value = inFormWords(problemFrom(t("The model was not saved"), error));
    }
  }

  /** Replaces the agent. Unless told otherwise, the new one opens its workspace's last conversation. */
  async restart(overrides?: CreateOptions): Promise<void> {
    const agent = await this.session.replace(overrides);
    this.approvals.denyAll();
    this.questions.withdrawAll();
    this.chat.reset();
    // The old agent held the exposed names until it closed. Setting the mode registers them again.
    if (this.#applied.expose) await agent.setMode(this.mode.value);
    // The old agent may have written more as it closed.
    await this.conversations.catchUp();
  }

  /** Applies what the host changed in the element's attributes or options. */
  async reconfigure(): Promise<void> {
    this.floating.readHost();
    const changed = this.#readHost();
    if (this.#readRelay()) {
      await this.relay.ready;
      if (!changed.includes("model")) changed.push("model");
    }
    if (changed.length === 0) return;
    const { value: mode } = this.mode;
    const agent = await this.session.started();
    if (!agent && !changed.includes("conversation")) return this.#startIfExposed();
    await this.attempt(t("The page's settings were not applied"), async () => {
      if (!agent) return this.session.agent();
      if (changed.includes("mode")) await agent.setMode(mode);
      const model = this.model.current.value;
      const rest = changed.filter((name) => name !== "mode");
      if (model && rest.join() === "model") await agent.setModel(model);
      else if (rest.length > 0) await this.restart();
    });
    await this.gauge.refresh();
  }

  async close(): Promise<void> {
    this.approvals.denyAll();
    this.questions.withdrawAll();
    await this.session.close();
  }

  /** The browser's agent can find only the tools of a runtime that has started. */
  #startIfExposed(): void {
    if (this.#applied.expose) void this.attempt(t("The agent could not start"), () => this.session.agent());
  }

  #readRelay(): boolean {
    return this.relay.use(this.#host.getAttribute("relay")?.trim() ?? "");
  }

  /** Takes in the host's options, and names those that changed. */
  #readHost(): string[] {
    const [before, after] = [this.#applied, this.hostOptions()];
    this.#applied = after;
    const changed = Object.keys({ ...before, ...after }).filter(
      (name) => !same(before[name as keyof CreateOptions], after[name as keyof CreateOptions]),
    );
    if (changed.includes("model")) this.model.reset();
    if (changed.includes("workspace")) this.folders.open.value = undefined;
    if (changed.includes("conversation")) this.conversations.yieldToHost();
    if (changed.includes("mode")) this.mode.value = after.mode ?? "act";
    this.hostWorkspace.value = after.workspace;
    this.usesFiles.value = after.toolsets?.includes("files") ?? true;
    return changed;
  }

  async #createOptions(overrides: CreateOptions): Promise<CreateOptions> {
    await this.#restored;
    await this.relay.ready;
    this.#readHost();
    const host = this.#applied;
    const options: CreateOptions = {
      approve: (request, { signal }) => this.approvals.ask(request, signal),
      answer: (question, { signal }) => this.questions.ask(question, signal),
      ...host,
      mode: this.mode.value,
      model: this.model.current.value,
      workspace: this.folders.open.value ?? host.workspace,
      ...overrides,
    };
    if (!("conversation" in overrides)) options.conversation = this.conversations.last(options.workspace);
    return options;
  }
}

/** Compares plain data by value, and functions and handles by identity. */
function same(a: unknown, b: unknown): boolean {
  const plain = (value: unknown): value is Record<string, unknown> =>
    Array.isArray(value) || (value as object | undefined)?.constructor === Object;
  if (a === b) return true;
  return plain(a) && plain(b) && Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}
