import type { JSX } from "preact";
import type { Mode } from "../../../sdk/agent";
import { t } from "../../i18n/language";
import { trusted } from "../../kit/trusted";
import type { Store } from "../../session/store";

const modes = (): { mode: Mode; label: string; meaning: string }[] => [
  { mode: "plan", label: t("Plan"), meaning: t("The agent reads, and changes nothing") },
  { mode: "act", label: t("Act"), meaning: t("The agent may stage changes for your review") },
];

/** Buttons, not radio inputs: a script's click on a radio input makes a trusted change event. */
export function ModeSwitch({ store }: { store: Store }): JSX.Element {
  const current = store.mode.value;
  return (
    <fieldset class="mode-switch" aria-label={t("Mode")}>
      {modes().map(({ mode, label, meaning }) => (
        <button
          key={mode}
          type="button"
          title={meaning}
          aria-pressed={mode === current}
          onClick={trusted(() => store.setMode(mode))}
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}
