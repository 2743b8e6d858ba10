import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import type { Workspace } from "../workspace";
import { copyPath, folderAt, remove, startNew } from "./actions";
import type { Row } from "./rows";
import { chooseUploads } from "./upload";

/** Where the menu opens, and on which row. Without one it is about the root. */
export interface MenuAt {
  x: number;
  y: number;
  row?: Row;
}

type Item = [label: string, run: () => unknown, keys?: string];

function groupsFor(workspace: Workspace, row: Row | undefined): Item[][] {
  const folder = folderAt(row);
  const adding: Item[] = [
    [t("New file"), () => startNew(workspace, "file", folder)],
    [t("New folder"), () => startNew(workspace, "folder", folder)],
    [t("Upload files…"), () => chooseUploads(workspace, folder)],
  ];
  if (!row) return [adding];
  const copy: Item = [t("Copy path"), () => copyPath(workspace, row.path)];
  if (row.gone) return [[copy]];
  const rename = (): void => {
    workspace.files.tree.naming.value = { kind: "rename", path: row.path };
  };
  return [
    adding,
    [copy],
    [
      [t("Rename"), rename, "F2"],
      [t("Delete"), () => remove(workspace, row), "Delete"],
    ],
  ];
}

interface Props {
  workspace: Workspace;
  at: MenuAt;
  /** `refocus` is false if the focus has gone elsewhere already. */
  close(refocus: boolean): void;
}

export function ContextMenu({ workspace, at, close }: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const menu = box.current as HTMLElement;
    menu.showPopover();
    menu.style.left = `${Math.max(Math.min(at.x, innerWidth - menu.offsetWidth - 4), 0)}px`;
    menu.style.top = `${Math.max(Math.min(at.y, innerHeight - menu.offsetHeight - 4), 0)}px`;
    menu.querySelector("button")?.focus();
  }, [at]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const items = [...(box.current as HTMLElement).querySelectorAll("button")];
    const now = items.indexOf(event.target as HTMLButtonElement);
    const next = { ArrowDown: now + 1, ArrowUp: now - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) items.at(next % items.length)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") close(true);
    else return;
    event.preventDefault();
  };

  return (
    // An automatic popover would close when the button that opened it is released.
    <div
      ref={box}
      class="ide-tree-menu"
      role="menu"
      popover="manual"
      tabIndex={-1}
      aria-label={t("File actions")}
      onKeyDown={onKeyDown}
      onContextMenu={(event) => event.preventDefault()}
      onFocusOut={({ relatedTarget }) => box.current?.contains(relatedTarget as Node | null) || close(false)}
    >
      {groupsFor(workspace, at.row).map((items, index) => [
        index > 0 && <hr key={items[0][0]} />,
        items.map(([label, run, keys]) => (
          <button
            key={label}
            type="button"
            role="menuitem"
            tabIndex={-1}
            aria-keyshortcuts={keys}
            onPointerMove={({ currentTarget }) => currentTarget.focus()}
            onClick={() => {
              close(true);
              run();
            }}
          >
            {label}
            <span class="muted small" aria-hidden="true">
              {keys}
            </span>
          </button>
        )),
      ])}
    </div>
  );
}
