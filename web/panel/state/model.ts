import { Cell } from "./cell";
import type { ModelOption } from "./options";
import type { ModelSettings, Preferences } from "./preferences";

/** What the settings form holds. The key lives in memory only. */
export interface ModelForm extends ModelSettings {
  key: string;
}

/** Which model the panel uses: the host's, or the one that the user typed in. */
export class ModelChoice {
  readonly current = new Cell<ModelOption | undefined>(undefined);
  readonly #preferences: Preferences;
  readonly #host: () => ModelOption | undefined;
  #typed: ModelForm | undefined;

  constructor(preferences: Preferences, host: () => ModelOption | undefined) {
    this.#preferences = preferences;
    this.#host = host;
    this.reset();
  }

  get setByHost(): boolean {
    return Boolean(this.#host()?.id);
  }

  /** Goes back to the host's model or, where it names none, to the remembered one. */
  reset(): void {
    const saved = this.setByHost ? undefined : this.#preferences.read().model;
    this.#typed = saved && { ...saved, key: "" };
    this.refresh();
  }

  refresh(): void {
    const host = this.setByHost ? this.#host() : undefined;
    this.current.value = this.#typed ? this.option(this.#typed) : host;
  }

  form(): ModelForm {
    const host = this.#host();
    return (
      this.#typed ?? {
        api: host?.api ?? (host?.provider ? "" : "openai-chat"),
        baseURL: host?.baseURL ?? "",
        id: host?.id ?? "",
        key: "",
      }
    );
  }

  option({ api, baseURL, id, key }: ModelForm): ModelOption {
    // The host's key, headers and cookies are for the host's server and go to no other.
    const host = this.#host();
    const inherited = baseURL === (host?.baseURL ?? "") ? host : undefined;
    return {
      ...inherited,
      id,
      ...(api && { api }),
      ...(baseURL && { baseURL }),
      ...(key && { apiKey: key }),
    } as ModelOption;
  }

  choose(form: ModelForm): void {
    this.#typed = form;
    if (!this.setByHost) {
      this.#preferences.write({ model: { api: form.api, baseURL: form.baseURL, id: form.id } });
    }
    this.refresh();
  }
}
