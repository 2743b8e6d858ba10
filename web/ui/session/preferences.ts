import { createStore, get, set, type UseStore } from "idb-keyval";
import type { ModelOption } from "./host";

const VERSION = 1;
const FOLDERS: UseStore = createStore("tabkeel-panel", "folders");

/** The model settings that are safe to store. */
export interface ModelSettings extends Pick<ModelOption, "provider" | "thinking" | "contextWindow" | "prices"> {
  api: string;
  baseURL: string;
  id: string;
}

interface Stored {
  model?: ModelSettings;
  /** Whether the user last chose to keep a key. */
  keepKeys?: boolean;
  /** The name of the folder that was open last. Its handle is in IndexedDB. */
  folder?: string;
  /** The workspaces that held staged changes when last seen. */
  pending?: string[];
  /** The user has dismissed the notice that the browser may delete what is stored. */
  knowsOfEviction?: boolean;
  /** There were recipes when last seen. The agent starts on first use, so it cannot be asked yet. */
  recipes?: boolean;
  /** The id of the conversation that was open last, by workspace. */
  conversations?: Record<string, string | undefined>;
}

/**
 * What a panel remembers between visits. None of it is the user's work, so where the
 * browser refuses storage the panel runs on without it.
 */
export class Preferences {
  readonly #key: string;

  /** Panels of one origin share their preferences unless their elements' ids differ. */
  constructor(id: string) {
    this.#key = `tabkeel-panel:${id}`;
  }

  read(): Stored {
    try {
      const stored = JSON.parse(localStorage.getItem(this.#key) ?? "{}");
      return stored.version === VERSION ? stored : {};
    } catch {
      return {};
    }
  }

  write(change: Stored): void {
    try {
      localStorage.setItem(this.#key, JSON.stringify({ ...this.read(), ...change, version: VERSION }));
    } catch {
      // See the class's comment.
    }
  }

  async folder(): Promise<FileSystemDirectoryHandle | undefined> {
    return this.read().folder === undefined ? undefined : get(this.#key, FOLDERS).catch(() => undefined);
  }

  async setFolder(handle: FileSystemDirectoryHandle | undefined): Promise<void> {
    try {
      await set(this.#key, handle, FOLDERS);
      this.write({ folder: handle?.name });
    } catch {
      this.write({ folder: undefined });
    }
  }

  /** The conversation that this tab last showed in a workspace, whatever other tabs have opened since. */
  inTab(workspace: string): string | undefined {
    try {
      return sessionStorage.getItem(`${this.#key}/${workspace}`) || undefined;
    } catch {
      return undefined;
    }
  }

  keepInTab(workspace: string, conversation = ""): void {
    try {
      sessionStorage.setItem(`${this.#key}/${workspace}`, conversation);
    } catch {
      // See the class's comment.
    }
  }
}
