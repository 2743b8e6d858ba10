import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { type Cell, useCell } from "../../ui/kit/cell";
import { Page, type Props } from "./parts";

function Choice<T extends string>(props: { label: string; cell: Cell<T>; options: Record<T, string> }): JSX.Element {
  const { label, cell, options } = props;
  const choose = (event: Event): void => {
    cell.value = (event.currentTarget as HTMLSelectElement).value as T;
  };
  return (
    <label>
      {label}
      <select class="field" value={useCell(cell)} onInput={choose}>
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
          cell={theme}
          options={{ system: t("Follow the system"), light: t("Light"), dark: t("Dark") }}
        />
        <Choice label={t("Language")} cell={language} options={{ en: "English", "zh-CN": "简体中文" }} />
      </div>
    </Page>
  );
}
