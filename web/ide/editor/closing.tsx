import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import type { Ide } from "../ide";

/** Asks what to do with unsaved text. Undefined keeps the tab open. */
export function askToSave(ide: Ide, path: string): Promise<"save" | "discard" | undefined> {
  const title = t("Save {path}?", { path: visible(path) });
  return ide.dialogs.show<"save" | "discard">(title, (done) => (
    <div class="ide-question">
      <h2>{title}</h2>
      <p>{t("What you typed is lost if you close it without saving.")}</p>
      <div class="actions">
        <button type="button" class="button" onClick={() => done()}>
          {t("Cancel")}
        </button>
        <button type="button" class="button" onClick={() => done("discard")}>
          {t("Don't save")}
        </button>
        <button type="button" class="button primary" onClick={() => done("save")}>
          {t("Save")}
        </button>
      </div>
    </div>
  ));
}
