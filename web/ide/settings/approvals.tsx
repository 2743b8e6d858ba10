import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { GrantList } from "../../ui/settings/views/grants";
import { Page, type Props } from "./parts";

export function Approvals({ workspace: { store } }: Props): JSX.Element {
  const agent = store.session.current.value;
  const count = store.inspector.grants.value.length + store.inspector.pairs.value.length;
  useEffect(() => agent && store.inspector.watch(agent), [agent]);
  return (
    <Page
      about={t(
        "Outside tools that you always allow, in every workspace. Each lasts 30 days, or until the tool's definition changes.",
      )}
    >
      {count > 0 ? (
        <div class="ide-setting-grants">
          <GrantList inspector={store.inspector} />
        </div>
      ) : (
        <p class="ide-setting-none">{t("No approval is remembered.")}</p>
      )}
    </Page>
  );
}
