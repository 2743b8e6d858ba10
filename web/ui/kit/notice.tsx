import type { JSX } from "preact";
import { t } from "../i18n/language";
import { closed } from "../i18n/words";
import { Icon } from "./icon";
import type { Problem } from "./problem";

export function Notice({ problem, onDismiss }: { problem: Problem; onDismiss?: () => void }): JSX.Element {
  const { title, message, hint, actions } = problem;
  return (
    <div class="notice" role="alert">
      <Icon name="alert" />
      <div class="notice-text">
        <strong>{title}</strong>
        <p>{closed(message)}</p>
        {hint && <p class="muted">{hint}</p>}
        {actions && (
          <div class="actions">
            {actions.map(({ label, run }) => (
              <button key={label} type="button" class="button" onClick={() => run()}>
                {label}
              </button>
            ))}
          </div>
        )}
      </div>
      {onDismiss && (
        <button type="button" class="button quiet square" aria-label={t("Dismiss")} onClick={onDismiss}>
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}
