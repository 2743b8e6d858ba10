import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import type { Store } from "../../ui/session/store";
import type { Background } from "./background";
import { showConversation } from "./show-conversation";

/** The conversations that no panel shows, and that work, wait or have ended unseen. */
export function Elsewhere({ store, background }: { store: Store; background: Background }): JSX.Element {
  const states = { working: t("Working"), waiting: t("Waits for you"), ended: t("Ended") };
  const starting = store.session.starting.value;
  const others = background.activity.value.filter(({ shown }) => !shown && !starting);
  return (
    <section class="elsewhere" aria-label={t("Other conversations")} aria-live="polite">
      {others.map((other) => (
        <button key={other.conversation} type="button" onClick={() => showConversation(store, other)}>
          <span class={other.state === "waiting" ? "tag danger" : "tag"}>{states[other.state]}</span>
          <span class="clipped">{visible(other.title) || t("New conversation")}</span>
        </button>
      ))}
    </section>
  );
}
