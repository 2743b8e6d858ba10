import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useCell } from "../state/cell";
import type { ModelForm } from "../state/model";
import type { Store } from "../state/store";
import { trusted } from "../trusted";
import { Fold } from "./fold";

const APIS: Record<string, { label: string; example: string }> = {
  "openai-chat": { label: "OpenAI Chat Completions", example: "https://api.openai.com/v1" },
  anthropic: { label: "Anthropic Messages", example: "https://api.anthropic.com/v1" },
};

function ModelFields({ store }: { store: Store }): JSX.Element {
  const [form, setForm] = useState(() => store.model.form());
  const [saving, setSaving] = useState(false);
  const element = useRef<HTMLFormElement>(null);
  const bind = (name: "api" | "baseURL" | "id" | "key") => ({
    id: `model-${name}`,
    value: form[name],
    onInput: (event: Event): void => {
      const { value } = event.currentTarget as HTMLInputElement;
      setForm((before) => ({ ...before, [name]: value }));
    },
  });
  const literal = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;
  // The button's click saves, not the form's submit event, which is trusted even when a script asks for it.
  const save = async (): Promise<void> => {
    if (saving || !element.current?.reportValidity()) return;
    setSaving(true);
    await store.saveModel(
      { api: form.api, baseURL: form.baseURL.trim(), id: form.id.trim(), key: form.key.trim() },
      false,
    );
    setSaving(false);
  };
  return (
    <form class="form" ref={element} onSubmit={(event) => event.preventDefault()}>
      <label for="model-api">API</label>
      <select {...bind("api")}>
        {!APIS[form.api] && <option value={form.api}>{form.api || "The provider's own"}</option>}
        {Object.entries(APIS).map(([api, { label }]) => (
          <option key={api} value={api}>
            {label}
          </option>
        ))}
      </select>
      <label for="model-baseURL">Base URL</label>
      <input
        {...bind("baseURL")}
        {...literal}
        type="text"
        required={!store.hostOptions().model?.provider}
        placeholder={`For example, ${APIS[form.api]?.example ?? "/llm/v1"}`}
        aria-describedby="about-url"
      />
      <p id="about-url">
        Ends with the version, such as /v1. Your messages and the files that the agent reads go here.
      </p>
      <label for="model-id">Model</label>
      <input {...bind("id")} {...literal} type="text" required placeholder="The model's id, as the server spells it" />
      <label for="model-key">API key</label>
      <input {...bind("key")} {...literal} type="password" aria-describedby="about-key" />
      <p id="about-key">Kept in memory until you leave this page. Leave it empty if the server needs none.</p>
      <div class="actions">
        <button type="button" class="button" onClick={() => store.show("chat")}>
          Cancel
        </button>
        <button type="submit" class="button primary" aria-disabled={saving} onClick={trusted(save)}>
          {saving ? "Checking…" : "Save"}
        </button>
      </div>
    </form>
  );
}

export function Settings({ store }: { store: Store }): JSX.Element {
  const model = useCell(store.model.current);
  return (
    <div class="scroller">
      <div class="settings">
        <strong class="settings-title">Model settings</strong>
        {store.model.setByHost ? (
          <>
            <p class="muted">
              This page comes with a model. The agent is using <code>{model?.id}</code>.
            </p>
            <Fold class="settings-fold" summary="Change it for this visit">
              <ModelFields store={store} />
            </Fold>
          </>
        ) : (
          <ModelFields store={store} />
        )}
      </div>
    </div>
  );
}
