import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import type { Ide } from "../ide";

export function UpdateButton({ ide }: { ide: Ide }): JSX.Element | null {
  if (!ide.updates.ready.value) return null;
  return (
    <button type="button" class="button primary" onClick={() => ide.updates.apply()}>
      {t("Reload to update")}
    </button>
  );
}
