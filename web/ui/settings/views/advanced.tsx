import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { t } from "../../i18n/language";
import { Icon } from "../../kit/icon";
import type { ModelForm } from "../model";
import type { Setup } from "../setup";

const levels = (): Record<string, string> => ({
  "": t("Default"),
  off: t("Off"),
  low: t("Low"),
  medium: t("Medium"),
  high: t("High"),
});
const priceNames = (): Record<string, string> => ({
  input: t("Input"),
  output: t("Output"),
  cacheRead: t("Cache read"),
  cacheWrite: t("Cache write"),
});

interface FigureProps {
  label: string;
  value: number | undefined;
  whole?: boolean;
  required?: boolean;
  placeholder?: string;
  onChange(value: number | undefined): void;
}

function Figure({ label, value, whole, required, placeholder, onChange }: FigureProps): JSX.Element {
  // Writing the number back while it is being typed would turn "0.0" into "0".
  const typed = useRef<number | undefined>(undefined);
  const onInput = (event: Event): void => {
    const { value: text } = event.currentTarget as HTMLInputElement;
    typed.current = text ? Number(text) : undefined;
    onChange(typed.current);
  };
  return (
    <label>
      {label}
      <input
        type="number"
        min={whole ? 1 : 0}
        step={whole ? 1 : "any"}
        required={required}
        placeholder={placeholder}
        ref={(input) => {
          if (!input || value === typed.current) return;
          typed.current = value;
          input.value = String(value ?? "");
        }}
        onInput={onInput}
      />
    </label>
  );
}

/** The fields stay in the form while folded, so that a wrong one unfolds and is pointed out. */
export function Advanced({ setup }: { setup: Setup }): JSX.Element {
  const { api, thinking, contextWindow, prices } = setup.form.value;
  const setPrice = (name: string, price: number | undefined): void => {
    const given = Object.entries({ ...prices, [name]: price }).filter(([, value]) => value !== undefined);
    setup.edit({
      prices: given.length > 0 ? (Object.fromEntries(given) as unknown as ModelForm["prices"]) : undefined,
    });
  };
  const unfold = (event: Event): void => {
    (event.currentTarget as HTMLDetailsElement).open = true;
  };
  return (
    <details class="fold settings-fold advanced" onInvalidCapture={unfold}>
      <summary>
        <Icon name="chevron" />
        {t("Advanced")}
      </summary>
      <div class="form-pair">
        <label>
          {t("Thinking")}
          <select
            value={thinking ?? ""}
            onInput={(event) =>
              setup.edit({ thinking: (event.currentTarget.value || undefined) as ModelForm["thinking"] })
            }
          >
            {Object.entries(levels()).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <Figure
          label={t("Context window")}
          whole
          value={contextWindow}
          placeholder={t("Tokens")}
          onChange={(tokens) => setup.edit({ contextWindow: tokens })}
        />
      </div>
      <p>
        {api === "local"
          ? t("Without a context window, it is 8,192 tokens. A larger one needs more memory.")
          : t("Without a context window, the provider's usual one is assumed.")}
      </p>
      {api !== "local" && (
        <fieldset class="form-pair">
          <legend>{t("Prices, in dollars per million tokens")}</legend>
          {Object.entries(priceNames()).map(([name, label]) => (
            <Figure
              key={name}
              label={label}
              required={prices && (name === "input" || name === "output")}
              value={prices?.[name as keyof typeof prices]}
              onChange={(price) => setPrice(name, price)}
            />
          ))}
        </fieldset>
      )}
    </details>
  );
}
