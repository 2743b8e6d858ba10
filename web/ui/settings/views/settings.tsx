import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { t } from "../../i18n/language";
import { Fold } from "../../kit/fold";
import type { Parts } from "../../store";
import { ModelFields } from "./model-fields";

export function KnownKeys({ problems, model }: Parts<"problems" | "model">): JSX.Element | null {
  const known = model.keys.known.value;
  useEffect(() => void model.keys.refresh(), [model]);
  if (known.length === 0) return null;
  return (
    <section class="keys" aria-label={t("Your keys")}>
      <strong>{t("Your keys")}</strong>
      {known.map(({ address, kept }) => (
        <div key={address}>
          <p class="keys-about">
            <code>{address}</code>
            <span class="small muted">{kept ? t("Encrypted on this device") : model.keys.heldFor()}</span>
          </p>
          <button
            type="button"
            class="button"
            aria-label={t("Forget the key for {address}", { address })}
            onClick={() => problems.attempt(t("The key was not forgotten"), () => model.keys.forget(address))}
          >
            {t("Forget")}
          </button>
        </div>
      ))}
    </section>
  );
}

export function Settings({ front, ...parts }: Parts<"problems" | "front" | "model" | "modelSwitch">): JSX.Element {
  const { model, problems } = parts;
  const id = model.current.value?.id;
  const silent = model.relay.silent.value;
  // The form starts from the relay's first provider, which may arrive after the tab has opened.
  const relayed = model.relay.providers.value;
  const fields = (
    <ModelFields key={relayed.map(({ baseURL }) => baseURL).join()} {...parts} onDone={() => front.show("chat")} />
  );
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
        {model.setByHost ? (
          <>
            <p class="muted">{t("This page comes with a model. The agent is using {model}.", { model: id ?? "" })}</p>
            <Fold class="settings-fold" summary={t("Change it for this visit")}>
              {fields}
            </Fold>
          </>
        ) : (
          fields
        )}
        <KnownKeys problems={problems} model={model} />
      </div>
    </div>
  );
}
