import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { Page, type Props } from "./parts";

function Choice<T extends string>(props: {
  label: string;
  chosen: Signal<T>;
  options: Record<T, string>;
}): JSX.Element {
  const { label, chosen, options } = props;
  const choose = (event: Event): void => {
    chosen.value = (event.currentTarget as HTMLSelectElement).value as T;
  };
  return (
    <label>
      {label}
      <select class="field" value={chosen.value} onInput={choose}>
        {Object.entries<string>(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Appearance({ workspace }: Props): JSX.Element {
  const { theme, language } = workspace.ide.look;
  return (
    <Page about={t("These apply at once. Messages from the runtime stay in English.")}>
      <div class="ide-setting-form">
        <Choice
          label={t("Theme")}
          chosen={theme}
          options={{ system: t("Follow the system"), light: t("Light"), dark: t("Dark") }}
        />
        <Choice label={t("Language")} chosen={language} options={{ en: "English", "zh-CN": "简体中文" }} />
      </div>
    </Page>
  );
}
