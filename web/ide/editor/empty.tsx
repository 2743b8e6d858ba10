import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { Empty } from "../../ui/kit/empty";
import { spelled } from "../shell/keys";
import type { Editors } from "./editors";
import { EncodingChoice } from "./status";
import type { Obstacle, Tab } from "./tab";

export function NoFile(): JSX.Element {
  const shortcuts: [string, string][] = [
    [t("Go to file"), "Mod+P"],
    [t("Search in files"), "Mod+Shift+F"],
    [t("All commands"), "Mod+K"],
    [t("Save"), "Mod+S"],
  ];
  return (
    <Empty icon="file" title={t("No file is open")}>
      <p>{t("Pick a file, or tell the agent what to do. Its edits wait for your review.")}</p>
      <dl class="ide-editor-shortcuts">
        {shortcuts.map(([label, keys]) => (
          <div key={keys}>
            <dt>{label}</dt>
            <dd>
              <kbd>{spelled(keys)}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Empty>
  );
}

export function NoText({ editors, tab, obstacle }: { editors: Editors; tab: Tab; obstacle: Obstacle }): JSX.Element {
  const [title, advice] = {
    binary: [t("This file is not text"), t("Open it with a program that knows its format.")],
    large: [t("This file is too large to edit here"), t("Open it in another editor.")],
    legacy: [
      t("Which encoding is this file in?"),
      t("It could not be read as it is. Choose its encoding, and it is saved in the same one."),
    ],
    missing: [t("This file does not exist"), t("It was deleted or moved, or its staged change was rejected.")],
    failed: [t("The file could not be opened"), ""],
  }[obstacle] as [string, string];
  return (
    <Empty icon="file" title={title}>
      {advice && <p>{advice}</p>}
      {(obstacle === "legacy" || tab.state.value.charset) && <EncodingChoice editors={editors} tab={tab} />}
      {obstacle === "failed" && (
        <button
          type="button"
          class="button"
          onClick={() => {
            tab.update({ problem: undefined });
            void tab.refresh();
          }}
        >
          {t("Try again")}
        </button>
      )}
    </Empty>
  );
}
