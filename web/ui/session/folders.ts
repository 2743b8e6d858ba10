import { signal } from "@preact/signals";
import type { Agent } from "../../sdk/agent";
import type { Conversations } from "../chat/conversations";
import { t } from "../i18n/language";
import { onChange } from "../kit/on-change";
import type { Problems } from "../kit/problem";
import { failure } from "../kit/problem";
import type { Review } from "../review/review";
import { askToEdit, type Handle, pickFolder, READ_WRITE } from "./folder-access";
import type { HostSettings } from "./host";
import { MovedFolder } from "./moved-folder";
import type { Preferences } from "./preferences";
import type { Session } from "./session";

interface Needs {
  host: HostSettings;
  preferences: Preferences;
  problems: Problems;
  session: Session;
  conversations: Conversations;
  review: Review;
}

/** The folder that the user gave the panel. Without one, the host's workspace is used. */
export class Folders {
  readonly open = signal<FileSystemDirectoryHandle | undefined>(undefined);
  /** The open folder or that of the last visit, when only a click can renew its permission. */
  readonly lapsed = signal<FileSystemDirectoryHandle | undefined>(undefined);
  readonly moved: MovedFolder;
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
    this.moved = new MovedFolder({ ...needs, folders: this });
    // A folder that has gone shows as the failure of whatever is tried in it.
    onChange(needs.problems.current, (problem) => problem && void this.moved.check());
  }

  follow(agent: Agent): (() => void)[] {
    void this.moved.findLeftBehind(agent);
    return [];
  }

  /** Takes up the folder of the last visit, unless the host names a workspace or uses no files. */
  async restore(): Promise<void> {
    if (this.#needs.host.options().workspace || !this.#needs.host.usesFiles.value) return;
    const handle: Handle | undefined = await this.#needs.preferences.folder();
    if (!handle) return;
    const permission = await handle.queryPermission?.(READ_WRITE).catch(() => "prompt");
    (permission === "granted" ? this.open : this.lapsed).value = handle;
    void this.moved.check();
  }

  /** Chromium takes a permission back from a tab that stays in the background. */
  async recheck(): Promise<void> {
    const handle: Handle | undefined = this.open.value;
    const permission = await handle?.queryPermission?.(READ_WRITE).catch(() => "prompt");
    if (permission && handle === this.open.value) this.lapsed.value = permission === "granted" ? undefined : handle;
    await this.moved.check();
  }

  async pick(): Promise<void> {
    await this.#needs.problems.attempt(t("The folder was not opened"), async () => {
      this.#refuseDuringRun();
      const handle = await pickFolder();
      if (handle) await this.#switchTo(handle);
    });
  }

  async use(handle: Handle): Promise<void> {
    const used = await this.#needs.problems.attempt(t("The folder was not opened"), async () => {
      this.#refuseDuringRun();
      await askToEdit(handle);
      await this.#switchTo(handle);
    });
    if (!used) await this.moved.check(handle);
    const problem = this.#needs.problems.current;
    if (!used && problem.value) {
      problem.value = { ...problem.value, actions: [{ label: t("Try again"), run: () => this.use(handle) }] };
    }
  }

  async close(): Promise<void> {
    await this.#needs.problems.attempt(t("The folder was not closed"), () => this.leave());
  }

  /** Like `close`, but a failure is the caller's to show. */
  async leave(): Promise<void> {
    this.#refuseDuringRun();
    await this.#switchTo(undefined);
  }

  async forget(): Promise<void> {
    this.lapsed.value = undefined;
    await this.#needs.preferences.setFolder(undefined);
  }

  /** Whether the workspace held staged changes when a panel last saw it. */
  mayHoldChanges(): boolean {
    return this.#needs.preferences.read().pending?.includes(this.#key()) ?? false;
  }

  notePending(pending: boolean): void {
    if (pending === this.mayHoldChanges()) return;
    const { preferences } = this.#needs;
    const others = preferences.read().pending?.filter((key) => key !== this.#key()) ?? [];
    preferences.write({ pending: pending ? [...others, this.#key()] : others });
  }

  #key(): string {
    return this.#needs.host.keyOf(this.open.value ?? this.#needs.host.options().workspace ?? "");
  }

  #refuseDuringRun(): void {
    if (this.#needs.session.running.value) {
      throw failure(t("The agent is still working in this workspace."), t("Stop it, or wait until it ends."));
    }
  }

  async #switchTo(handle: Handle | undefined): Promise<void> {
    const needs = this.#needs;
    const same = handle && needs.session.current.value && (await this.open.value?.isSameEntry(handle));
    if (same) {
      this.lapsed.value = undefined;
      void needs.conversations.refresh();
      return needs.review.refresh();
    }
    await needs.session.restart({
      workspace: handle ?? needs.host.options().workspace,
    });
    this.open.value = handle;
    this.lapsed.value = undefined;
    await needs.review.refresh();
    await needs.preferences.setFolder(handle);
  }
}
