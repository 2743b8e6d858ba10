import "./tree.css";
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { Empty } from "../../ui/kit/empty";
import { Notice } from "../../ui/kit/notice";
import type { Workspace } from "../workspace";
import { activate, startNew } from "./actions";
import { BarButton } from "./bar-button";
import { ContextMenu, type MenuAt } from "./context-menu";
import { rowUnder, useDrag } from "./drag";
import { NameField } from "./name-field";
import { within } from "./paths";
import type { Row } from "./rows";
import type { Naming } from "./tree";
import { treeKeys } from "./tree-keys";
import { TreeRow } from "./tree-row";
import { chooseUploads } from "./upload";
import { type Slot, VirtualTree } from "./virtual-tree";

/** The path of the row that holds the field. No real path ends in a slash. */
function fieldPath({ kind, path }: Naming): string {
  return kind === "rename" ? path : `${path}/`;
}

/** Makes room for the name of a new entry at the top of its folder. */
function withNewRow(rows: Row[], naming: Naming | undefined): Row[] {
  if (!naming || naming.kind === "rename") return rows;
  const parent = rows.findIndex(({ path }) => path === naming.path);
  const depth = (rows[parent]?.depth ?? -1) + 1;
  const entry = { name: "", folder: naming.kind === "folder", path: fieldPath(naming) };
  return rows.toSpliced(parent + 1, 0, { ...entry, depth, position: 1, siblings: -1, expanded: false });
}

function FileTree({ workspace, listed }: { workspace: Workspace; listed: Row[] }): JSX.Element {
  const { tree } = workspace.files;
  const naming = tree.naming.value;
  const chosen = tree.selected.value;
  const staged = workspace.files.staged.value;
  const git = workspace.files.git.value;
  const rows = useMemo(() => withNewRow(listed, naming), [listed, naming]);
  const selectedPath = naming ? fieldPath(naming) : chosen;
  const selected = useMemo(() => rows.findIndex(({ path }) => path === selectedPath), [rows, selectedPath]);
  const onKey = useMemo(() => treeKeys(workspace), [workspace]);
  const box = useRef<HTMLDivElement>(null);
  const [menu, setMenu] = useState<MenuAt | undefined>(undefined);
  const [receiver, dragHandlers] = useDrag(workspace);

  const openMenu = (event: MouseEvent): void => {
    if (event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    // The menu key aims at the tree, which has the focus, and not at a row.
    const byKey = event.button !== 2 && !event.ctrlKey && event.target === box.current;
    const row = byKey ? rows[selected] : rowUnder(workspace, event);
    const edge = byKey ? box.current?.querySelector("[aria-selected=true]")?.getBoundingClientRect() : undefined;
    if (row) tree.selected.value = row.path;
    setMenu({ row, x: edge ? edge.left + 32 : event.clientX, y: edge?.bottom ?? event.clientY });
  };
  const closeMenu = (refocus: boolean): void => {
    if (refocus) box.current?.focus();
    setMenu(undefined);
  };
  const draw = (index: number, slot: Slot): JSX.Element => {
    const row = rows[index];
    const onClick = (): void => {
      tree.selected.value = row.path;
      activate(workspace, row);
    };
    const marks = { staged: staged.get(row.path), git: git.get(row.path) };
    const receiving = Boolean(receiver && within(row.path, receiver));
    return (
      <TreeRow key={row.path} row={row} slot={slot} {...marks} receiving={receiving} onClick={onClick}>
        {naming && index === selected && <NameField workspace={workspace} naming={naming} />}
      </TreeRow>
    );
  };

  return (
    <div class="ide-files" data-receiving={receiver === "" || undefined} {...dragHandlers}>
      {rows.length === 0 ? (
        <Empty icon="folder" title={t("No files yet")}>
          <p>{t("Create a file, drop some here, or ask the agent to start a project.")}</p>
          <div class="empty-actions">
            <button type="button" class="button" onClick={() => chooseUploads(workspace, "")}>
              {t("Upload files…")}
            </button>
          </div>
        </Empty>
      ) : (
        <VirtualTree
          label={t("Files")}
          box={box}
          place={tree.place}
          count={rows.length}
          selected={selected}
          selectedKey={selectedPath}
          select={(index) => {
            tree.selected.value = rows[index].path;
          }}
          onKey={onKey}
          onContextMenu={openMenu}
          row={draw}
        />
      )}
      {menu && <ContextMenu workspace={workspace} at={menu} close={closeMenu} />}
    </div>
  );
}

export function FilesPane({ workspace }: { workspace: Workspace }): JSX.Element {
  const { tree } = workspace.files;
  const rows = tree.rows.value;
  const problem = tree.problem.value;
  return (
    <>
      <div class="ide-bar">
        <h2>{t("Files")}</h2>
        <BarButton icon="fileNew" label={t("New file")} run={() => startNew(workspace, "file")} />
        <BarButton icon="folderNew" label={t("New folder")} run={() => startNew(workspace, "folder")} />
        <BarButton icon="fold" label={t("Collapse folders")} run={() => tree.collapseAll()} />
      </div>
      {problem && (
        <div class="ide-files-note">
          <Notice problem={problem} />
        </div>
      )}
      {rows && <FileTree workspace={workspace} listed={rows} />}
      {!rows && !problem && <p class="ide-files-note muted">{t("Reading the folder…")}</p>}
    </>
  );
}
