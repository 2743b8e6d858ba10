import type { JSX } from "preact";
import type { Mode } from "../../../sdk/agent";
import { t } from "../../i18n/language";
import { trusted } from "../../kit/trusted";
import type { Parts } from "../../store";

const modes = (): { name: Mode; label: string; meaning: string }[] => [
  { name: "plan", label: t("Plan"), meaning: t("The agent reads, and changes nothing") },
  { name: "act", label: t("Act"), meaning: t("The agent may stage changes for your review") },
];

/** Buttons, not radio inputs: a script's click on a radio input makes a trusted change event. */
export function ModeSwitch({ mode }: Parts<"mode">): JSX.Element {
  const current = mode.current.value;
  return (
    <fieldset class="mode-switch" aria-label={t("Mode")}>
      {modes().map(({ name, label, meaning }) => (
        <button
          key={name}
          type="button"
          title={meaning}
          aria-pressed={name === current}
          onClick={trusted(() => mode.set(name))}
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}
