import type { JSX } from "preact";
import { plural, t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { Icon } from "../../ui/kit/icon";
import type { Workspace } from "../workspace";
import { Lines } from "./lines";

const maxListed: number = 200;

export function PreviewSide({ workspace: { preview } }: { workspace: Workspace }): JSX.Element {
  const pages = preview.pages.value;
  const current = preview.path.value;
  const lines = preview.lines.value;
  const unlisted = (pages?.length ?? 0) - maxListed;
  const clear = (): void => {
    preview.lines.value = [];
  };
  return (
    <>
      <div class="ide-bar">
        <h2>{t("Pages")}</h2>
      </div>
      <div class="ide-preview-pages">
        {pages?.length === 0 && <p class="muted small">{t("No HTML file")}</p>}
        {pages?.slice(0, maxListed).map((path) => (
          <button
            key={path}
            type="button"
            aria-current={path === current}
            title={t("Start the preview of {path}", { path: visible(path) })}
            onClick={() => preview.start(path)}
          >
            <Icon name="play" />
            <span class="clipped">{visible(path)}</span>
          </button>
        ))}
        {unlisted > 0 && <p class="muted small">{plural(unlisted, "{n} more page", "{n} more pages")}</p>}
      </div>
      <div class="ide-bar">
        <h2>{t("Console")}</h2>
        <button type="button" class="button quiet" disabled={lines.length === 0} onClick={clear}>
          {t("Clear")}
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <section class="ide-preview-console" aria-label={t("Console")} tabIndex={0}>
        {lines.length === 0 && <p class="muted small">{t("The page's messages and errors appear here.")}</p>}
        <Lines preview={preview} lines={lines} />
      </section>
      {lines.length > 0 && (
        <button type="button" class="button ide-preview-send" onClick={() => preview.sendToAgent()}>
          <Icon name="send" />
          {t("Send to agent")}
        </button>
      )}
    </>
  );
}
