import { signal } from "@preact/signals";
import type { LocalModels, LocalName, StoredModel, Transfer } from "../../sdk/local";
import { t } from "../i18n/language";
import { inFormWords, problemFrom } from "../kit/problem";
import type { Session } from "../session/session";
import type { Setup } from "./setup";

/** How far the form is with getting a model. */
export type Step =
  | { at: "asking" }
  | { at: "offer"; name: LocalName; size: number; host: string }
  | { at: "moving"; loaded: number; total: number };

/** The form's part for the on-device model. Only `accept` downloads, and only what `offer` has shown. */
export class OnDevice {
  readonly stored = signal<StoredModel[]>([]);
  readonly step = signal<Step | undefined>(undefined);
  readonly #session: Session;
  readonly #setup: Setup;
  #work: AbortController = new AbortController();

  constructor(session: Session, setup: Setup) {
    this.#session = session;
    this.#setup = setup;
  }

  /** Starts from a model that is here already, or else from the suggested one. */
  open(): Promise<void> {
    return this.#attempt(t("The stored models could not be listed"), async (models) => {
      this.stored.value = await models.list();
      const id = this.stored.value[0]?.id ?? (await models.locate()).id;
      const form = this.#setup.form.value;
      if (form.api === "local" && !form.id) this.#setup.edit({ id });
    });
  }

  offer(): Promise<void> {
    this.cancel();
    this.step.value = { at: "asking" };
    return this.#attempt(t("The model cannot be downloaded"), async (models, signal) => {
      const typed = this.#setup.values();
      const { id, url = "" } = await models.locate(typed);
      const name = { id, baseURL: typed.baseURL };
      const size = await models.size(name);
      if (signal.aborted) return;
      this.#setup.edit({ id });
      this.step.value = { at: "offer", name, size, host: new URL(url).host };
    });
  }

  async accept(): Promise<void> {
    const offer = this.step.value;
    if (offer?.at !== "offer") return;
    await this.#move(t("The model was not downloaded"), offer.size, (models, transfer) =>
      models.download(offer.name, { ...transfer, size: offer.size }),
    );
  }

  add(file: File): Promise<void> {
    return this.#move(t("The file cannot be used"), file.size, (models, transfer) => models.add(file, transfer));
  }

  remove(id: string): Promise<void> {
    return this.#attempt(t("The model was not removed"), async (models) => {
      await models.remove(id);
      this.stored.value = await models.list();
    });
  }

  cancel(): void {
    this.#work.abort();
    this.#work = new AbortController();
    this.step.value = undefined;
  }

  #move(
    title: string,
    total: number,
    move: (models: LocalModels, transfer: Transfer) => Promise<StoredModel>,
  ): Promise<void> {
    this.cancel();
    this.step.value = { at: "moving", loaded: 0, total };
    return this.#attempt(title, async (models, signal) => {
      const onProgress: Transfer["onProgress"] = (progress) => {
        if (!signal.aborted) this.step.value = { at: "moving", ...progress };
      };
      const { id } = await move(models, { signal, onProgress });
      this.stored.value = await models.list();
      if (signal.aborted) return;
      this.#setup.edit({ id });
      this.step.value = undefined;
    });
  }

  async #attempt(title: string, work: (models: LocalModels, signal: AbortSignal) => Promise<void>): Promise<void> {
    const { signal } = this.#work;
    this.#setup.finding.value = undefined;
    try {
      await work((await this.#session.agent()).models.local, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.cancel();
      this.#setup.finding.value = { problem: inFormWords(problemFrom(title, error)) };
    }
  }
}
