import { t } from "../../ui/i18n/language";
import type { Ide } from "../ide";

/** Asks before something that is hard to take back. `action` labels the button that goes ahead. */
export async function confirm(ide: Ide, title: string, message: string, action: string): Promise<boolean> {
  const answer = await ide.dialogs.show<boolean>(title, (done) => (
    <div class="ide-question">
      <h2>{title}</h2>
      <p>{message}</p>
      <div class="actions">
        <button type="button" class="button" onClick={() => done()}>
          {t("Cancel")}
        </button>
        <button type="button" class="button primary" onClick={() => done(true)}>
          {action}
        </button>
      </div>
    </div>
  ));
  return answer === true;
}
