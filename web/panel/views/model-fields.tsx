import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { plural, t } from "../language";
import { useCell } from "../state/cell";
import { addressOf } from "../state/model";
import type { Relayed } from "../state/relay";
import { Setup } from "../state/setup";
import type { Store } from "../state/store";
import { trusted } from "../trusted";
import { Advanced } from "./advanced";
import { Icon } from "./icon";
import { Notice } from "./notice";
import { OnDeviceFields } from "./on-device";

const APIS: Record<string, string> = {
  "openai-chat": "OpenAI Chat Completions",
  "openai-responses": "OpenAI Responses",
  anthropic: "Anthropic Messages",
  gemini: "Google Gemini",
};

const LITERAL = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

// An extension may not start the engine's Worker.
const RUNS_MODELS: boolean = location.protocol !== "chrome-extension:";

interface ProviderProps {
  /** No model has been chosen yet. */
  first: boolean;
  setup: Setup;
  offers: Relayed[];
  relayed: Relayed | undefined;
}

function Provider({ setup, offers, relayed, first }: ProviderProps): JSX.Element {
  const { provider, api } = useCell(setup.form);
  const presets = useCell(setup.presets);
  const select = useRef<HTMLSelectElement>(null);
  const groups = Object.entries({
    [t("Through this site, with its key")]: offers.map(({ baseURL, name }) => [baseURL, t("{name} (relay)", { name })]),
    [t("In this browser")]: RUNS_MODELS ? [["local", t("On-device model (no key)")]] : [],
    [t("Hosted")]: presets.filter(({ local }) => !local).map(({ id, name }) => [id, name]),
    [t("On your computer")]: presets.filter(({ local }) => local).map(({ id, name }) => [id, name]),
  });
  const pick = (value: string): void => {
    if (value === "local") {
      setup.pickProvider({ provider: undefined, api: "local", baseURL: "", id: "" });
      return;
    }
    const offer = offers.find(({ baseURL }) => baseURL === value);
    const target = offer ?? presets.find(({ id }) => id === value);
    const api = value ? "" : "openai-chat";
    const id = offer?.model ?? "";
    setup.pickProvider({ provider: target?.id ?? (value || undefined), api, baseURL: target?.baseURL ?? "", id });
  };
  return (
    <>
      <label for="model-provider">{t("Provider")}</label>
      <select
        id="model-provider"
        ref={select}
        value={api === "local" ? api : (relayed?.baseURL ?? provider ?? "")}
        onInput={(event) => pick(event.currentTarget.value)}
      >
        {groups.map(
          ([label, options]) =>
            options.length > 0 && (
              <optgroup key={label} label={label}>
                {options.map(([value, name]) => (
                  <option key={value} value={value}>
                    {name}
                  </option>
                ))}
              </optgroup>
            ),
        )}
        {provider && !presets.some(({ id }) => id === provider) && <option value={provider}>{provider}</option>}
        <option value="">{t("Custom")}</option>
      </select>
      {first && RUNS_MODELS && api !== "local" && (
        <button
          type="button"
          class="device-offer"
          onClick={() => {
            pick("local");
            select.current?.focus();
          }}
        >
          {t("No key? Run a small model in this browser")}
        </button>
      )}
    </>
  );
}

function Server({ setup }: { setup: Setup }): JSX.Element {
  const { provider, api, baseURL } = useCell(setup.form);
  const preset = useCell(setup.presets).find(({ id }) => id === provider);
  return (
    <>
      {!provider && (
        <>
          <label for="model-api">API</label>
          <select id="model-api" value={api} onInput={(event) => setup.edit({ api: event.currentTarget.value })}>
            {Object.entries({ ...APIS, [api]: APIS[api] ?? api }).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </>
      )}
      <label for="model-url">{t("Base URL")}</label>
      <input
        {...LITERAL}
        id="model-url"
        type="text"
        value={baseURL}
        required={!provider}
        placeholder={preset?.baseURL ?? t("For example, {url}", { url: "http://localhost:8080/v1" })}
        aria-describedby="about-url"
        onInput={(event) => setup.edit({ baseURL: event.currentTarget.value })}
      />
      <p id="about-url">{t("Your messages and the files that the agent reads go here.")}</p>
    </>
  );
}

function ModelName({ setup, asking }: { setup: Setup; asking: boolean }): JSX.Element {
  const { id } = useCell(setup.form);
  const listed = useCell(setup.listed);
  return (
    <>
      <label for="model-id">{t("Model")}</label>
      <div class="form-row">
        <input
          {...LITERAL}
          id="model-id"
          type="text"
          value={id}
          required
          list="model-names"
          placeholder={t("As the server spells it")}
          onInput={(event) => setup.pickModel(event.currentTarget.value)}
        />
        <button type="button" class="button" aria-disabled={asking} onClick={trusted(() => asking || setup.list())}>
          {t("List models")}
        </button>
      </div>
      <datalist id="model-names">
        {listed.map((model) => (
          <option key={model.id} value={model.id} />
        ))}
      </datalist>
      {listed.length > 0 && (
        <select
          aria-label={t("Listed models")}
          value={listed.some((model) => model.id === id) ? id : ""}
          onInput={(event) => setup.pickModel(event.currentTarget.value)}
        >
          <option value="" disabled>
            {plural(listed.length, "Pick from {n} model", "Pick from {n} models")}
          </option>
          {listed.map((model) => (
            <option key={model.id} value={model.id}>
              {model.name && model.name !== model.id ? `${model.id} · ${model.name}` : model.id}
            </option>
          ))}
        </select>
      )}
    </>
  );
}

/** With `stays`, the form is a page of its own: it has no Cancel, and shows how a save went. */
interface ModelFieldsProps {
  store: Store;
  stays?: boolean;
  /** Called when the form has saved or is cancelled. */
  onDone?(): void;
}

export function ModelFields({ store, stays, onDone }: ModelFieldsProps): JSX.Element {
  const [setup] = useState(() => new Setup(store));
  const [saving, setSaving] = useState(false);
  const [keepChoice, setKeepChoice] = useState<boolean>();
  const form = useCell(setup.form);
  const finding = useCell(setup.finding);
  const offers = useCell(store.relay.providers);
  const relayed = offers.find((offer) => addressOf(offer) === addressOf(form));
  const known = useCell(store.keys.known).find(({ address }) => address === addressOf(form));
  const preset = useCell(setup.presets).find(({ id }) => id === form.provider);
  const first = !useCell(store.model.current) && !relayed;
  const onDevice = form.api === "local";
  const element = useRef<HTMLFormElement>(null);
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => void setup.loadPresets(), [setup]);
  useEffect(() => {
    if (finding) outcome.current?.scrollIntoView({ block: "nearest" });
  }, [finding]);

  const { setByHost } = store.model;
  const keep = keepChoice ?? known?.kept ?? (!setByHost && (store.preferences.read().keepKeys ?? true));
  const asking = finding && "asking" in finding ? finding.asking : undefined;
  const check = (): void => {
    if (asking !== "check" && element.current?.reportValidity() && !setup.lacksModel()) void setup.check();
  };
  // The button's click saves, not the form's submit event, which is trusted even when a script asks for it.
  const save = async (): Promise<void> => {
    if (saving || !element.current?.reportValidity() || setup.lacksModel()) return;
    setSaving(true);
    if (keepChoice !== undefined) store.preferences.write({ keepKeys: keepChoice });
    await store.saveModel(setup.values(), keep);
    if (!store.problem.value) onDone?.();
    setSaving(false);
    if (!stays) return;
    const problem = store.problem.value;
    store.problem.value = undefined;
    if (!problem) setup.edit({ key: "" });
    setup.finding.value = problem ? { problem } : { success: t("Saved") };
  };
  const keyHint = preset?.needsKey
    ? t("Your key from {name}", { name: preset.name })
    : t("Leave it empty if the server needs none");

  return (
    <form class="form" ref={element} onSubmit={(event) => event.preventDefault()}>
      <Provider setup={setup} offers={offers} relayed={relayed} first={first} />
      {onDevice ? (
        <OnDeviceFields setup={setup} />
      ) : relayed ? (
        <p>
          {t("This site's server holds the key. Your messages and the files that the agent reads go to {name}.", {
            name: relayed.name,
          })}
        </p>
      ) : (
        <>
          <Server setup={setup} />
          <label for="model-key">{t("API key")}</label>
          <input
            {...LITERAL}
            id="model-key"
            type="password"
            value={form.key}
            placeholder={known ? t("Saved for this address. Type to replace it") : keyHint}
            onInput={(event) => setup.edit({ key: event.currentTarget.value })}
          />
          {!setByHost && (
            <label class="form-check">
              <input type="checkbox" checked={keep} onInput={(event) => setKeepChoice(event.currentTarget.checked)} />
              {t("Keep it on this device, encrypted")}
            </label>
          )}
        </>
      )}
      {!onDevice && <ModelName setup={setup} asking={asking === "list"} />}
      <Advanced setup={setup} />
      <div class="actions">
        <button type="button" class="button form-first" aria-disabled={asking === "check"} onClick={trusted(check)}>
          {onDevice ? t("Try the model") : t("Check connection")}
        </button>
        {!stays && (
          <button type="button" class="button" onClick={() => (onDone ? onDone() : store.show("chat"))}>
            {t("Cancel")}
          </button>
        )}
        <button type="submit" class="button primary" aria-disabled={saving} onClick={trusted(save)}>
          {saving ? t("Saving…") : t("Save")}
        </button>
      </div>
      <div class="finding" ref={outcome}>
        <div class="activity" role="status">
          {asking && <Icon name="spinner" />}
          {asking && (onDevice ? t("Running the model…") : t("Asking the server…"))}
          {finding && "success" in finding && <Icon name="check" />}
          {finding && "success" in finding && finding.success}
        </div>
        {finding && "problem" in finding && <Notice problem={finding.problem} />}
      </div>
    </form>
  );
}
