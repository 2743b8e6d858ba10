// A folder that was moved, renamed or deleted on disk, while the browser still keeps its workspace.

import { type Signal, signal } from "@preact/signals";
import type { Agent } from "../../sdk/agent";
import { t } from "../i18n/language";
import { download } from "../kit/download";
import type { Problems } from "../kit/problem";
import { askToEdit, isMissing, pickFolder } from "./folder-access";
import type { HostSettings } from "./host";
import type { Session } from "./session";

interface Needs {
  host: HostSettings;
  problems: Problems;
  session: Session;
  folders: {
    open: Signal<FileSystemDirectoryHandle | undefined>;
    use(folder: FileSystemDirectoryHandle): Promise<void>;
    leave(): Promise<void>;
  };
}

/** What the panel can do for the missing folder that the user gave it. */
export class MovedFolder {
  readonly folder: Signal<FileSystemDirectoryHandle | undefined> = signal(undefined);
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Looks whether a folder that the panel has or tried is still there. */
  async check(folder: FileSystemDirectoryHandle | undefined = this.#needs.folders.open.value): Promise<void> {
    if (folder && (await isMissing(folder))) this.folder.value = folder;
    else if (this.folder.value && !(await isMissing(this.folder.value))) this.folder.value = undefined;
  }

  /** Finds staged work that an earlier visit left in a folder that has gone since. */
  async findLeftBehind(agent: Agent): Promise<void> {
    const { usesFiles, workspace } = this.#needs.host;
    if (!usesFiles.value || workspace.value) return;
    const known = await agent.workspaces.list().catch(() => []);
    this.folder.value ??= known.find(({ missing, changes }) => missing && changes)?.handle;
  }

  /** Without a place, the user picks one. */
  attach(place?: FileSystemDirectoryHandle): Promise<void> {
    return this.#settle(t("The folder was not attached"), async (folder) => {
      const found = place ?? (await pickFolder());
      if (!found) return;
      await askToEdit(found);
      const [agent, id] = await this.#aside(folder, true);
      if (id) await agent.workspaces.attach(id, found);
      this.folder.value = undefined;
      await this.#needs.folders.use(found);
    });
  }

  saveFiles(): Promise<void> {
    return this.#settle(t("The files were not saved"), async (folder) => {
      const [agent, id] = await this.#aside(folder);
      const changes = id ? await agent.workspaces.exportChanges(id) : [];
      const files = changes.filter(({ staged }) => staged instanceof Blob);
      if (files.length === 0) throw new Error(t("No new or edited file is staged."));
      for (const { path, staged } of files) download(staged as Blob, path);
    });
  }

  discard(): Promise<void> {
    return this.#settle(t("The workspace was not removed"), async (folder) => {
      const [agent, id] = await this.#aside(folder);
      if (id) await agent.workspaces.forget(id, { discard: true });
      this.folder.value = undefined;
    });
  }

  async #settle(failed: string, action: (folder: FileSystemDirectoryHandle) => Promise<void>): Promise<void> {
    const folder = this.folder.value;
    if (folder) await this.#needs.problems.attempt(failed, () => action(folder));
  }

  /** Gives an agent that does not hold the missing folder, or with `any` no folder at all, and the id of its workspace. */
  async #aside(folder: FileSystemDirectoryHandle, any: boolean = false): Promise<[Agent, string | undefined]> {
    const { folders, session } = this.#needs;
    if (folders.open.value && (any || (await folders.open.value.isSameEntry(folder)))) await folders.leave();
    const agent = await session.agent();
    const [stored] = await agent.workspaces.list(folder);
    return [agent, stored?.id];
  }
}
