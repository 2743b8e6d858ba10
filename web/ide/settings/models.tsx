import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { ModelFields } from "../../ui/settings/views/model-fields";
import { KnownKeys } from "../../ui/settings/views/settings";
import { Page, type Props } from "./parts";

export function Models({ workspace: { store } }: Props): JSX.Element {
  const { problems, model, modelSwitch } = store;
  const relayed = model.relay.providers.value;
  return (
    <Page about={t("The model that every workspace uses. A change holds from the next request, even during a run.")}>
      <ModelFields key={relayed.map(({ baseURL }) => baseURL).join()} {...{ problems, model, modelSwitch }} stays />
      <KnownKeys problems={problems} model={model} />
    </Page>
  );
}
