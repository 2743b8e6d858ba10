import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { Icon } from "../../ui/kit/icon";
import { SIGNS, type Sign, useSign } from "../../ui/session/views/sign";
import type { Ide } from "../ide";
import { UpdateButton } from "../offline/update-button";
import type { Workspace } from "../workspace";
import { spelled } from "./keys";
import { PALETTE_KEYS, showPalette } from "./palette";

/** The most pressing first. */
const IN_TITLE: Sign[] = ["asking", "failed", "working", "finished"];

function Close({ name, onClick }: { name: string; onClick(): void }): JSX.Element {
  return (
    <button type="button" class="ide-space-close" aria-label={t("Close workspace {name}", { name })} onClick={onClick}>
      <Icon name="close" />
    </button>
  );
}

function Tab({ workspace, report }: { workspace: Workspace; report(sign: Sign): void }): JSX.Element {
  const { workspaces } = workspace.ide;
  const inFront = workspaces.front.value === workspace;
  const sign = useSign(workspace.store, inFront);
  useLayoutEffect(() => report(sign), [sign]);
  const name = workspaces.title(workspace);
  const inBrowser = typeof workspace.source === "string";
  const text = SIGNS[sign].text();
  const raise = (): void => {
    workspaces.front.value = workspace;
    if (sign === "asking") workspace.reveal("chat");
  };
  return (
    <li class={`ide-space ${sign}`}>
      <button
        type="button"
        aria-current={inFront}
        aria-label={text ? `${name}: ${text}` : name}
        title={text || (inBrowser ? t("Kept in this browser") : t("A folder on your computer"))}
        onClick={raise}
      >
        <Icon name={text ? SIGNS[sign].icon : inBrowser ? "archive" : "folder"} />
        <span class="clipped">{name}</span>
      </button>
      <Close name={name} onClick={() => workspaces.close(workspace)} />
    </li>
  );
}

export function TopBar({ ide }: { ide: Ide }): JSX.Element {
  const { workspaces } = ide;
  const [open, lapsed, front] = [workspaces.open.value, workspaces.lapsed.value, workspaces.front.value];
  const [signs, setSigns] = useState<Record<string, Sign>>({});
  const pressing = IN_TITLE.find((sign) => open.some(({ key }) => signs[key] === sign));
  const news = pressing ? SIGNS[pressing].text() : "";
  useLayoutEffect(() => {
    document.title = [news, front && workspaces.title(front), "Tabkeel"].filter(Boolean).join(" · ");
  });
  const showStart = (): void => {
    workspaces.front.value = undefined;
  };
  return (
    <header class="ide-top">
      <span class="ide-mark" title="Tabkeel">
        <Icon name="keel" />
      </span>
      <nav aria-label={t("Workspaces")}>
        <ul>
          {open.map((workspace) => (
            <Tab
              key={workspace.key}
              workspace={workspace}
              report={(sign) => setSigns((all) => ({ ...all, [workspace.key]: sign }))}
            />
          ))}
          {lapsed.map((known) => (
            <li key={known.key} class="ide-space">
              <button
                type="button"
                title={t("Needs your permission again")}
                onClick={() => workspaces.reopen(known.id)}
              >
                <Icon name="shield" />
                <span class="clipped">{t("Reopen {name}", { name: workspaces.title(known) })}</span>
              </button>
              <Close name={workspaces.title(known)} onClick={() => workspaces.dismiss(known.key)} />
            </li>
          ))}
        </ul>
        {open.length > 0 && (
          <button
            type="button"
            class="button quiet square"
            aria-label={t("Add a workspace")}
            title={t("Add a workspace")}
            onClick={showStart}
          >
            <Icon name="plus" />
          </button>
        )}
      </nav>
      <span class="spoken" aria-live="polite">
        {news}
      </span>
      <UpdateButton ide={ide} />
      <button type="button" class="button ide-palette" aria-label={t("Commands")} onClick={() => showPalette(ide)}>
        <Icon name="search" />
        <span>{t("Commands")}</span>
        <kbd class="ide-keys">{spelled(PALETTE_KEYS[0])}</kbd>
      </button>
    </header>
  );
}
