import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { t } from "../../i18n/language";
import { Fold } from "../../kit/fold";
import type { Store } from "../../session/store";
import { ModelFields } from "./model-fields";

export function KnownKeys({ store }: { store: Store }): JSX.Element | null {
  const known = store.keys.known.value;
  useEffect(() => void store.keys.refresh(), [store]);
  if (known.length === 0) return null;
  return (
    <section class="keys" aria-label={t("Your keys")}>
      <strong>{t("Your keys")}</strong>
      {known.map(({ address, kept }) => (
        <div key={address}>
          <p class="keys-about">
            <code>{address}</code>
            <span class="small muted">{kept ? t("Encrypted on this device") : store.keys.heldFor()}</span>
          </p>
          <button
            type="button"
            class="button"
            aria-label={t("Forget the key for {address}", { address })}
            onClick={() => store.attempt(t("The key was not forgotten"), () => store.keys.forget(address))}
          >
            {t("Forget")}
          </button>
        </div>
      ))}
    </section>
  );
}

export function Settings({ store }: { store: Store }): JSX.Element {
  const model = store.model.current.value;
  const silent = store.relay.silent.value;
  // The form starts from the relay's first provider, which may arrive after the tab has opened.
  const relayed = store.relay.providers.value;
  const fields = <ModelFields key={relayed.map(({ baseURL }) => baseURL).join()} store={store} />;
  return (
    <div class="scroller">
      <div class="settings">
        <strong class="settings-title">{t("Model settings")}</strong>
        {silent && (
          <p class="muted">
            {t("The page's relay at {address} did not answer. Reload to ask it again, or enter a model here.", {
              address: silent,
            })}
          </p>
        )}
        {store.model.setByHost ? (
          <>
            <p class="muted">
              {t("This page comes with a model. The agent is using {model}.", { model: model?.id ?? "" })}
            </p>
            <Fold class="settings-fold" summary={t("Change it for this visit")}>
              {fields}
            </Fold>
          </>
        ) : (
          fields
        )}
        <KnownKeys store={store} />
      </div>
    </div>
  );
}
