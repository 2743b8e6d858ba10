import { signal } from "@preact/signals";
import { t } from "../i18n/language";
import type { Problems } from "../kit/problem";
import type { Session } from "../session/session";

export interface Attachment {
  file: File;
  /** Where it is under assets://, once it is stored. */
  path?: string;
}

interface Needs {
  problems: Problems;
  session: Session;
}

/** The files that go with the next prompt. */
export class Attachments {
  readonly list = signal<Attachment[]>([]);
  readonly #needs: Needs;
  #uploads: Promise<unknown> = Promise.resolve();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Resolves when each file so far is stored, or has failed and left the list. */
  get settled(): Promise<unknown> {
    return this.#uploads;
  }

  /** Stores files under assets://. */
  add(files: File[]): void {
    this.#needs.problems.clear();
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
      const { path } = await (await this.#needs.session.agent()).assets.add(file);
      this.list.value = this.list.value.map((other) => (other.file === file ? { file, path } : other));
    } catch (error) {
      this.remove(file);
      this.#needs.problems.report(t("“{name}” was not attached", { name: file.name }), error);
    }
  }
}
