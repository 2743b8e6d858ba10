import { signal } from "@preact/signals";
import { t } from "../i18n/language";
import { problemFrom } from "../kit/problem";
import type { Store } from "../session/store";

export interface Attachment {
  file: File;
  /** Where it is under assets://, once it is stored. */
  path?: string;
}

/** The files that go with the next prompt. */
export class Attachments {
  readonly list = signal<Attachment[]>([]);
  readonly #store: Store;
  #uploads: Promise<unknown> = Promise.resolve();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Resolves when each file so far is stored, or has failed and left the list. */
  get settled(): Promise<unknown> {
    return this.#uploads;
  }

  /** Stores files under assets://. */
  add(files: File[]): void {
    this.#store.problem.value = undefined;
    this.list.value = [...this.list.value, ...files.map((file) => ({ file }))];
    for (const file of files) this.#uploads = this.#uploads.then(() => this.#upload(file));
  }

  remove(file: File): void {
    this.list.value = this.list.value.filter((attachment) => attachment.file !== file);
  }

  /** Takes those that are stored off the list. */
  take(): Attachment[] {
    const stored = this.list.value.filter(({ path }) => path);
    this.list.value = this.list.value.filter(({ path }) => !path);
    return stored;
  }

  putBack(taken: Attachment[]): void {
    this.list.value = [...taken, ...this.list.value];
  }

  /** For a new agent, whose workspace has assets of its own. */
  storeAgain(): void {
    const files = this.list.value.map(({ file }) => file);
    this.list.value = [];
    this.add(files);
  }

  async #upload(file: File): Promise<void> {
    try {
      const { path } = await (await this.#store.session.agent()).assets.add(file);
      this.list.value = this.list.value.map((other) => (other.file === file ? { file, path } : other));
    } catch (error) {
      this.remove(file);
      this.#store.problem.value = problemFrom(t("“{name}” was not attached", { name: file.name }), error);
    }
  }
}
