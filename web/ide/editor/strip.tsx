import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { Icon } from "../../ui/kit/icon";
import { nameOf } from "../files/paths";
import type { Editors } from "./editors";
import { distinction } from "./names";
import type { Tab } from "./tab";

function Handle({
  editors,
  tab,
  paths,
  front,
}: {
  editors: Editors;
  tab: Tab;
  paths: string[];
  front: boolean;
}): JSX.Element {
  const { path, dirty, drift, stagedOnly } = tab.state.value;
  const element = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const handle = element.current;
    if (!front || !handle?.parentElement) return undefined;
    // The row narrows when a button appears beside it.
    const observer = new ResizeObserver(() => handle.scrollIntoView({ block: "nearest", inline: "nearest" }));
    observer.observe(handle.parentElement);
    return () => observer.disconnect();
  }, [front]);
  const onKeyDown = async ({ key }: KeyboardEvent): Promise<void> => {
    const list = element.current?.parentElement;
    const tabs = editors.tabs.value;
    const next = {
      ArrowLeft: editors.neighbour(-1),
      ArrowRight: editors.neighbour(1),
      Home: tabs[0],
      End: tabs.at(-1),
    }[key];
    if (next) editors.select(next);
    else if (key === "Delete") await editors.close(tab);
    else return;
    requestAnimationFrame(() => list?.querySelector<HTMLElement>("[aria-selected=true]")?.focus());
  };
  const onClick = ({ target }: MouseEvent): unknown =>
    (target as Element).closest(".ide-editor-close") ? editors.close(tab) : editors.open(path);
  const [name, folder] = [visible(nameOf(path)), visible(distinction(path, paths))];
  const label = [name, folder, dirty && t("unsaved"), drift === "deleted" && t("deleted")].filter(Boolean).join(", ");
  return (
    <button
      type="button"
      role="tab"
      class="ide-editor-tab"
      ref={element}
      title={visible(path)}
      aria-label={label}
      aria-selected={front}
      aria-keyshortcuts="Delete"
      tabIndex={front ? 0 : -1}
      data-dirty={dirty || undefined}
      data-state={stagedOnly ? "staged" : drift}
      onClick={onClick}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => event.button === 1 && event.preventDefault()}
      // On Linux its release would paste the last selection into the editor.
      onMouseUp={(event) => event.button === 1 && event.preventDefault()}
      onAuxClick={(event) => event.button === 1 && editors.close(tab)}
    >
      <span class="clipped ide-editor-name">{name}</span>
      {folder && <span class="clipped muted small">{folder}</span>}
      <span class="ide-editor-close" title={t("Close tab")}>
        <Icon name="close" />
      </span>
    </button>
  );
}

/** The row of tabs. Those that do not fit are reached by scrolling, or from the list at its end. */
export function Strip({ editors, front }: { editors: Editors; front: Tab }): JSX.Element {
  const tabs = editors.tabs.value;
  const paths = tabs.map(({ path }) => path);
  return (
    <>
      <div
        class="ide-editor-tabs"
        role="tablist"
        aria-label={t("Open files")}
        onWheel={(event) => event.currentTarget.scrollBy(event.deltaY, 0)}
      >
        {tabs.map((tab) => (
          <Handle key={tab} editors={editors} tab={tab} paths={paths} front={tab === front} />
        ))}
      </div>
      {tabs.length > 1 && (
        <span class="button quiet square ide-editor-list" title={t("Open files")}>
          <Icon name="dots" />
          <select
            aria-label={t("Open files")}
            value={front.path}
            onChange={(event) => editors.select(tabs[event.currentTarget.selectedIndex])}
          >
            {paths.map((path) => (
              <option key={path} value={path}>
                {visible(path)}
              </option>
            ))}
          </select>
        </span>
      )}
    </>
  );
}
