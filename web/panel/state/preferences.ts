const VERSION = 1;

/** The model settings that are safe to store. */
export interface ModelSettings {
  api: string;
  baseURL: string;
  id: string;
}

interface Stored {
  model?: ModelSettings;
  /** The name of the folder that was open last. Its handle is in IndexedDB. */
  folder?: string;
  /** The workspaces that held staged changes when last seen. */
  pending?: string[];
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
    if (this.read().folder === undefined) return undefined;
    return this.#transact("readonly", (folders) => folders.get(this.#key)).catch(() => undefined);
  }

  async setFolder(handle: FileSystemDirectoryHandle | undefined): Promise<void> {
    await this.#transact("readwrite", (folders) => folders.put(handle, this.#key)).then(
      () => this.write({ folder: handle?.name }),
      () => this.write({ folder: undefined }),
    );
  }

  #transact<T>(mode: IDBTransactionMode, run: (folders: IDBObjectStore) => IDBRequest<T>): Promise<T> {
    return new Promise<IDBDatabase>((resolve, reject) => {
      const opening = indexedDB.open("tabkeel-panel", VERSION);
      opening.onupgradeneeded = () => opening.result.createObjectStore("folders");
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = () => reject(opening.error);
    }).then((database) =>
      new Promise<T>((resolve, reject) => {
        const transaction = database.transaction("folders", mode);
        const request = run(transaction.objectStore("folders"));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      }).finally(() => database.close()),
    );
  }
}
