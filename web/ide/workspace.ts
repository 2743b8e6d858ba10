import { type Signal, signal } from "@preact/signals";
import type { Agent } from "../sdk/agent";
import { onChange } from "../ui/kit/on-change";
import { isMissing } from "../ui/session/folder-access";
import type { Host } from "../ui/session/host";
import { createStore, type Store } from "../ui/store";
import { linkChat } from "./chat/link";
import { Editors } from "./editor/editors";
import { Files } from "./files/files";
import type { Ide } from "./ide";
import { Previewing } from "./preview/previewing";
import { Reviewing } from "./review/reviewing";
import { followSettings } from "./settings/follow";
import type { Known } from "./shell/recent";

export type Source = FileSystemDirectoryHandle | string;
export type ViewId = "files" | "search" | "review" | "preview" | "settings";

/** Where one pane shows at a time. shell/narrow.css has the same. */
export const NARROW = "(width < 860px)";

/** One open workspace. Its agent goes on while another workspace is in front. */
export class Workspace {
  readonly ide: Ide;
  readonly id: string;
  /** What the IDE keeps for it is stored under this. */
  readonly key: string;
  readonly source: Source;
  readonly name: string;
  readonly view: Signal<ViewId> = signal("files");
  /** The pane that a narrow window shows. */
  readonly pane: Signal<"side" | "main" | "chat"> = signal("chat");
  /** Whether its folder was moved, renamed or deleted. */
  readonly missing: Signal<boolean> = signal(false);
  /** The panel's state: the agent, its conversation and its staged changes. */
  readonly store: Store;
  readonly files: Files;
  readonly editors: Editors;
  readonly reviewing: Reviewing;
  readonly preview: Previewing;
  readonly #closed: AbortController = new AbortController();

  constructor(ide: Ide, { id, key, name, source }: Known) {
    this.ide = ide;
    this.id = id;
    this.key = key;
    this.source = source;
    this.name = name;
    const host: Host = Object.assign(document.createElement("div"), { id: "ide" });
    host.setAttribute("relay", document.querySelector<HTMLMetaElement>("meta[name=tabkeel-relay]")?.content ?? "");
    const configure = (): void => {
      host.options = { ...ide.settings.options.value, workspace: source };
    };
    configure();
    this.store = createStore(host, ide.create, { keys: ide.keys, folderKey: key });
    this.#shareModel();
    onChange(this.pane, () => this.#unfold());
    followSettings(this, configure);
    this.files = new Files(this);
    this.editors = new Editors(this);
    linkChat(this);
    this.reviewing = new Reviewing(this);
    this.preview = new Previewing(this);
    if (typeof source !== "string") this.#followFolder(source);
    void this.store.session.start();
  }

  /** Ends when the workspace is closed. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  /** The agent is replaced when the conversation or a setting changes, so ask for it at each use. */
  agent(): Promise<Agent> {
    return this.store.session.agent();
  }

  show(view: ViewId, pane: "side" | "main" = "main"): void {
    this.view.value = view;
    this.reveal(pane);
  }

  /** Shows a pane, in a wide window or a narrow one. */
  reveal(pane: "side" | "main" | "chat"): void {
    this.pane.value = pane;
    this.#unfold();
  }

  toggle(pane: "side" | "chat"): void {
    const { open } = this.ide.look[pane];
    if (matchMedia(NARROW).matches) this.reveal(this.pane.value === pane ? "main" : pane);
    else open.value = !open.value;
  }

  /** Whether closing it would stop the agent or a sub-agent. */
  get working(): boolean {
    return this.store.conversations.working;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.store.close();
  }

  /** A folder that has gone shows as the failure of whatever is tried in it. It may also be put back. */
  #followFolder(folder: FileSystemDirectoryHandle): void {
    const look = async (): Promise<void> => {
      const was = this.missing.value;
      this.missing.value = await isMissing(folder);
      if (!was || this.missing.value) return;
      await this.store.session.start();
      this.files.changed([]);
    };
    addEventListener("focus", look, { signal: this.closed });
    for (const problem of [this.store.problems.current, this.files.tree.problem, this.ide.jobs.problem]) {
      this.closed.addEventListener(
        "abort",
        onChange(problem, () => problem.value && void look()),
      );
    }
  }

  #unfold(): void {
    if (this.pane.value !== "main") this.ide.look[this.pane.value].open.value = true;
  }

  #shareModel(): void {
    const { store, ide } = this;
    onChange(store.model.current, () => {
      ide.model.value = JSON.stringify(store.preferences.read().model);
    });
    this.closed.addEventListener(
      "abort",
      onChange(ide.model, () => void store.modelSwitch.takeRemembered()),
    );
  }
}
