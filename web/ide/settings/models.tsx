import type { JSX } from "preact";
import { t } from "../../panel/language";
import { useCell } from "../../panel/state/cell";
import { ModelFields } from "../../panel/views/model-fields";
import { KnownKeys } from "../../panel/views/settings";
import { Page, type Props } from "./parts";

export function Models({ workspace: { store } }: Props): JSX.Element {
  const relayed = useCell(store.relay.providers);
  return (
    <Page about={t("The model that every workspace uses. A change holds from the next request, even during a run.")}>
      <ModelFields key={relayed.map(({ baseURL }) => baseURL).join()} store={store} stays />
      <KnownKeys store={store} />
    </Page>
  );
}
