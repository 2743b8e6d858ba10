import { createStore, del, get, promisifyRequest, set, type UseStore } from "idb-keyval";
import type { Subject } from "../../ui/review/review";

/** A file's text as it was read from the disk, which is the base of a merge. */
export interface Base {
  text: string;
  version: string;
  encoding: string;
  lineEnd: string;
}

/** Unsaved text. */
export interface Draft {
  id: string;
  path: string;
  text: string;
  base: Base;
  /** The legacy encoding that the user chose. */
  charset?: string;
  /** The file as it was last on disk, if its lines do not just end with LF. */
  bytes?: Blob;
  time: number;
}

/** The unsaved text of a merge by hand. */
export interface MergeDraft {
  /** As it was when the merge began, so that a later edit of the agent's is not dropped with it. */
  subject: Subject;
  path: string;
  disk: { text: string; version: string };
  text: string;
}

export interface Layout {
  tabs: { path: string; charset?: string }[];
  active?: string;
}

const DATABASE: UseStore = createStore("tabkeel-ide-editor", "records");
/** Part of each key, so that a release neither misreads nor overwrites the records of another format. */
const FORMAT = 1;

async function within<T>(range: IDBKeyRange): Promise<T[]> {
  return DATABASE("readonly", (store) => promisifyRequest(store.getAll(range)));
}

/**
 * A workspace's open tabs and unsaved text, in IndexedDB. Each draft has its own record, and the window that
 * edits it holds a lock on it. So no window touches another's draft, and a crash frees it for the next.
 */
export class Drafts {
  readonly #prefix: IDBValidKey[];
  readonly #held: Map<string, () => void> = new Map();

  constructor(workspace: string) {
    this.#prefix = [workspace, FORMAT];
  }

  async layout(): Promise<Layout | undefined> {
    return get([...this.#prefix, "layout"], DATABASE);
  }

  async keepLayout(layout: Layout): Promise<void> {
    await set([...this.#prefix, "layout"], layout, DATABASE);
  }

  /** The merges by hand that were left unsaved. */
  merges(): Promise<MergeDraft[]> {
    const range = IDBKeyRange.bound([...this.#prefix, "merge"], [...this.#prefix, "merge", []]);
    return within(range);
  }

  async keepMerge(merge: MergeDraft): Promise<void> {
    await set([...this.#prefix, "merge", merge.path], merge, DATABASE);
  }

  async discardMerge(path: string): Promise<void> {
    await del([...this.#prefix, "merge", path], DATABASE);
  }

  /** For a workspace that was removed, whose name a new one may take. */
  async erase(): Promise<void> {
    await DATABASE("readwrite", (store) => {
      store.delete(IDBKeyRange.bound(this.#prefix, [...this.#prefix, []]));
      return promisifyRequest(store.transaction);
    });
  }

  all(): Promise<Draft[]> {
    const range = IDBKeyRange.bound(this.#key(""), this.#key("\uffff"));
    return within(range);
  }

  /** The drafts that no window is editing, newest first. */
  async abandoned(): Promise<Draft[]> {
    const { held = [] } = await navigator.locks.query();
    const drafts = await this.all();
    return drafts.filter(({ id }) => !held.some(({ name }) => name === id)).sort((a, b) => b.time - a.time);
  }

  /** Takes over the newest abandoned draft of a file. */
  async claim(path: string): Promise<Draft | undefined> {
    for (const draft of await this.abandoned()) if (draft.path === path && (await this.#hold(draft.id))) return draft;
    return undefined;
  }

  async keep(draft: Draft): Promise<void> {
    if (!this.#held.has(draft.id)) await this.#hold(draft.id);
    await set(this.#key(draft.id), draft, DATABASE);
  }

  async discard(id: string): Promise<void> {
    if (!this.#held.has(id)) return;
    await del(this.#key(id), DATABASE);
    this.release(id);
  }

  /** Leaves a draft for whoever opens its file next. */
  release(id: string): void {
    this.#held.get(id)?.();
    this.#held.delete(id);
  }

  #key(id: string): IDBValidKey {
    return [...this.#prefix, "draft", id];
  }

  #hold(id: string): Promise<boolean> {
    return new Promise((resolve, reject) => {
      const hold = (lock: Lock | null): Promise<void> | undefined => {
        resolve(lock !== null);
        return lock ? new Promise((release) => this.#held.set(id, release)) : undefined;
      };
      navigator.locks.request(id, { ifAvailable: true }, hold).catch(reject);
    });
  }
}
