import { signal } from "@preact/signals";
import { t } from "../i18n/language";
import { onChange } from "../kit/on-change";
import { failure } from "../kit/problem";
import { MovedFolder } from "./moved-folder";
import type { Store } from "./store";

// The parts of File System Access that only Chromium has, and TypeScript's library lacks.
type Permission = (options: { mode: "readwrite" }) => Promise<PermissionState>;
type Handle = FileSystemDirectoryHandle & { queryPermission?: Permission; requestPermission?: Permission };
type Picker = { showDirectoryPicker?(options: { mode: "readwrite" }): Promise<Handle> };

const READ_WRITE = { mode: "readwrite" } as const;

export function canPickFolders(): boolean {
  return Boolean((window as Picker).showDirectoryPicker);
}

/** Gives undefined if the user cancels. */
export async function pickFolder(): Promise<FileSystemDirectoryHandle | undefined> {
  if (!canPickFolders()) {
    throw failure(
      t("This browser cannot open folders on this page."),
      t("Use Chrome or Edge, on https or localhost. You can still attach files."),
    );
  }
  return (window as Picker).showDirectoryPicker?.(READ_WRITE).catch((error: Error) => {
    if (error.name === "AbortError") return undefined;
    throw failure(
      t("The browser refused the folder picker: {cause}", { cause: error.message }),
      t("Drop the folder on the panel instead."),
    );
  });
}

/** Whether only a click can renew the permission to edit a folder. */
export async function hasLapsed(handle: Handle): Promise<boolean> {
  return ((await handle.queryPermission?.(READ_WRITE).catch(() => "prompt")) ?? "granted") !== "granted";
}

/** Without a fresh click the request fails, so its problem should have a button that supplies one. */
export async function askToEdit(handle: Handle): Promise<void> {
  const permission = await handle.requestPermission?.(READ_WRITE).catch(() => "prompt");
  if (permission && permission !== "granted") {
    throw failure(
      t("The browser did not give permission to edit “{name}”.", { name: handle.name }),
      t("Try again and allow editing, or allow file editing in this site's settings."),
    );
  }
}

/** The folder that the user gave the panel. Without one, the host's workspace is used. */
export class Folders {
  readonly open = signal<FileSystemDirectoryHandle | undefined>(undefined);
  /** The open folder or that of the last visit, when only a click can renew its permission. */
  readonly lapsed = signal<FileSystemDirectoryHandle | undefined>(undefined);
  readonly moved: MovedFolder;
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
    this.moved = new MovedFolder(store);
    // A folder that has gone shows as the failure of whatever is tried in it.
    onChange(store.problem, () => store.problem.value && void this.moved.check());
  }

  /** Takes up the folder of the last visit, unless the host names a workspace or uses no files. */
  async restore(): Promise<void> {
    if (this.#store.hostOptions().workspace || !this.#store.usesFiles.value) return;
    const handle: Handle | undefined = await this.#store.preferences.folder();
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
    await this.#store.attempt(t("The folder was not opened"), async () => {
      this.#refuseDuringRun();
      const handle = await pickFolder();
      if (handle) await this.#switchTo(handle);
    });
  }

  async use(handle: Handle): Promise<void> {
    const used = await this.#store.attempt(t("The folder was not opened"), async () => {
      this.#refuseDuringRun();
      await askToEdit(handle);
      await this.#switchTo(handle);
    });
    if (!used) await this.moved.check(handle);
    const { problem } = this.#store;
    if (!used && problem.value) {
      problem.value = { ...problem.value, actions: [{ label: t("Try again"), run: () => this.use(handle) }] };
    }
  }

  async close(): Promise<void> {
    await this.#store.attempt(t("The folder was not closed"), () => this.leave());
  }

  /** Like `close`, but a failure is the caller's to show. */
  async leave(): Promise<void> {
    this.#refuseDuringRun();
    await this.#switchTo(undefined);
  }

  async forget(): Promise<void> {
    this.lapsed.value = undefined;
    await this.#store.preferences.setFolder(undefined);
  }

  /** Whether the workspace held staged changes when a panel last saw it. */
  mayHoldChanges(): boolean {
    return this.#store.preferences.read().pending?.includes(this.#key()) ?? false;
  }

  notePending(pending: boolean): void {
    if (pending === this.mayHoldChanges()) return;
    const { preferences } = this.#store;
    const others = preferences.read().pending?.filter((key) => key !== this.#key()) ?? [];
    preferences.write({ pending: pending ? [...others, this.#key()] : others });
  }

  #key(): string {
    return this.#store.keyOf(this.open.value ?? this.#store.hostOptions().workspace ?? "");
  }

  #refuseDuringRun(): void {
    if (this.#store.chat.running.value) {
      throw failure(t("The agent is still working in this workspace."), t("Stop it, or wait until it ends."));
    }
  }

  async #switchTo(handle: Handle | undefined): Promise<void> {
    const store = this.#store;
    const same = handle && store.session.current.value && (await this.open.value?.isSameEntry(handle));
    if (same) {
      this.lapsed.value = undefined;
      void store.conversations.refresh();
      return store.review.refresh();
    }
    await store.restart({
      workspace: handle ?? store.hostOptions().workspace,
    });
    this.open.value = handle;
    this.lapsed.value = undefined;
    await store.review.refresh();
    await store.preferences.setFolder(handle);
  }
}
