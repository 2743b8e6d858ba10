import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { useCell } from "../../ui/kit/cell";
import type { Ide } from "../ide";

export function UpdateButton({ ide }: { ide: Ide }): JSX.Element | null {
  if (!useCell(ide.updates.ready)) return null;
  return (
    <button type="button" class="button primary" onClick={() => ide.updates.apply()}>
      {t("Reload to update")}
    </button>
  );
}
