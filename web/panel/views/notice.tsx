import type { JSX } from "preact";
import { t } from "../language";
import type { Problem } from "../state/problem";
import { closed } from "../words";
import { Icon } from "./icon";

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
