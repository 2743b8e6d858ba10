import { signal } from "@preact/signals";
import type { ApiKey } from "../../sdk/create-options";
import { onChange } from "../kit/on-change";
import type { ModelOption } from "../session/host";
import type { ModelSettings, Preferences } from "../session/preferences";
import type { Keys } from "./keys";
import type { Relay } from "./relay";

/** What the settings form holds. A key that was saved never comes back into it. */
export interface ModelForm extends ModelSettings {
  key: string;
}

/** Where requests go: the base URL in one spelling or, without one, the preset that supplies it. */
export function addressOf({ baseURL, provider }: { baseURL?: string; provider?: string }): string {
  if (!baseURL?.trim()) return provider ?? "";
  return (URL.parse(baseURL, document.baseURI)?.href ?? baseURL).replace(/\/+$/, "");
}

/** Which model the panel uses: the user's, the host's, or the relay's. */
export class ModelChoice {
  readonly current = signal<ModelOption | undefined>(undefined);
  readonly #preferences: Preferences;
  readonly keys: Keys;
  readonly relay: Relay;
  readonly #host: () => ModelOption | undefined;
  #typed: ModelSettings | undefined;

  constructor(preferences: Preferences, keys: Keys, relay: Relay, host: () => ModelOption | undefined) {
    this.#preferences = preferences;
    this.keys = keys;
    this.relay = relay;
    this.#host = host;
    onChange(relay.providers, () => this.refresh());
    this.reset();
  }

  get setByHost(): boolean {
    return Boolean(this.#host()?.id || this.#host()?.file);
  }

  /** The model in use came from the form or the relay, so its reader knows no option names. */
  get setInPanel(): boolean {
    return !this.setByHost || this.#typed !== undefined;
  }

  /** Goes back to the host's model or, where it names none, to the remembered one. */
  reset(): void {
    this.#typed = this.setByHost ? undefined : this.#preferences.read().model;
    this.refresh();
  }

  refresh(): void {
    const offered = this.#offered();
    if (this.#typed) this.current.value = this.option({ ...this.#typed, key: "" });
    else this.current.value = offered.id || offered.file ? offered : undefined;
  }

  form(): ModelForm {
    const { provider, api, baseURL = "", id = "", thinking, contextWindow, prices } = this.#offered();
    const offered = { provider, api: api ?? (provider ? "" : "openai-chat"), baseURL, id };
    return { ...(this.#typed ?? { ...offered, thinking, contextWindow, prices }), key: "" };
  }

  option({ key, ...settings }: ModelForm): ModelOption {
    // The host's key, headers and cookies are for the host's server and go to no other.
    const address = addressOf(settings);
    const offered = this.#offered();
    const sameKind = (settings.api === "local") === (offered.api === "local");
    const inherited: ModelOption = sameKind && address === addressOf(offered) ? { ...offered, file: undefined } : {};
    const { provider, api, baseURL, id, thinking, contextWindow, prices } = settings;
    const fields = Object.entries({ ...inherited, provider, api, baseURL, id, thinking, contextWindow, prices });
    return {
      ...Object.fromEntries(fields.filter(([, value]) => value !== undefined && value !== "")),
      apiKey: key || (() => this.#keyFor(address, inherited.apiKey)),
    };
  }

  choose({ key: _, ...settings }: ModelForm): void {
    this.#typed = settings;
    if (!this.setByHost) this.#preferences.write({ model: settings });
    this.refresh();
  }

  /** Asked before each request, so a key that was forgotten is not sent again. */
  async #keyFor(address: string, hosts: ApiKey = ""): Promise<string> {
    return (
      this.relay.keyFor(address) || (await this.keys.get(address)) || (typeof hosts === "function" ? hosts() : hosts)
    );
  }

  /** The host's model. Where that has no address or key of its own, the relay fills the gaps. */
  #offered(): ModelOption {
    const host = this.#host() ?? {};
    if (host.baseURL || host.apiKey || host.api === "local") return host;
    const fitting = this.relay.providers.value.filter(({ id }) => id === (host.provider ?? id));
    const relayed = fitting.find(({ model }) => model) ?? fitting[0];
    if (!relayed) return host;
    const { id: provider, baseURL, model } = relayed;
    return { ...host, provider, baseURL, id: host.id ?? model, apiKey: () => this.relay.keyFor(baseURL) };
  }
}
