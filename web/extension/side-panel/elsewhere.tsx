import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import type { Parts } from "../../ui/store";
import type { Place } from "../host/activity";
import type { Background } from "./background";

/** The conversations that no panel shows, and that work, wait or have ended unseen. */
export function Elsewhere({
  session,
  background,
  show,
}: Parts<"session"> & { background: Background; show(place: Place): unknown }): JSX.Element {
  const states = { working: t("Working"), waiting: t("Waits for you"), ended: t("Ended") };
  const starting = session.starting.value;
  const others = background.activity.value.filter(({ shown }) => !shown && !starting);
  return (
    <section class="elsewhere" aria-label={t("Other conversations")} aria-live="polite">
      {others.map((other) => (
        <button key={other.conversation} type="button" onClick={() => show(other)}>
          <span class={other.state === "waiting" ? "tag danger" : "tag"}>{states[other.state]}</span>
          <span class="clipped">{visible(other.title) || t("New conversation")}</span>
        </button>
      ))}
    </section>
  );
}
