import type { Workspace } from "../workspace";
import { activate, remove } from "./actions";
import { folderOf } from "./paths";
import type { Row } from "./rows";

/** After this many ms without a key, typing starts a new name. */
const PAUSE: number = 700;

/** Finds the next row whose name starts with what is being typed. One letter, repeated, steps through such rows. */
function typeAhead(): (event: KeyboardEvent, rows: Row[], at: number) => Row | undefined {
  let typed = "";
  let last = 0;
  return ({ key, timeStamp }, rows, at) => {
    typed = (timeStamp - last < PAUSE ? typed : "") + key.toLowerCase();
    last = timeStamp;
    const find = (start: string, from: number): Row | undefined => {
      const fits = ({ name }: Row): boolean => name.toLowerCase().startsWith(start);
      return rows.slice(Math.max(from, 0)).find(fits) ?? rows.find(fits);
    };
    const whole = typed.length > 1 ? find(typed, at) : undefined;
    return whole ?? (new Set(typed).size === 1 ? find(typed[0], at + 1) : undefined);
  };
}

/** Makes the handler of the file tree's own keys. It reports whether it used the key. */
export function treeKeys(workspace: Workspace): (event: KeyboardEvent) => boolean {
  const { tree } = workspace.files;
  const ahead = typeAhead();
  const select = (path: string | undefined): void => {
    if (path) tree.selected.value = path;
  };
  return (event) => {
    const rows = tree.rows.value ?? [];
    const at = rows.findIndex(({ path }) => path === tree.selected.value);
    const row: Row | undefined = rows[at];
    const key = event.metaKey && event.key === "Backspace" ? "Delete" : event.key;
    if (key !== "Delete" && (event.ctrlKey || event.metaKey || event.altKey)) return false;
    if (key.length === 1 && key !== " ") {
      select(ahead(event, rows, at)?.path);
      return true;
    }
    if (!row) return false;
    switch (key) {
      case "ArrowRight":
        if (row.folder && !row.expanded) tree.toggle(row.path);
        else if (rows[at + 1]?.depth > row.depth) select(rows[at + 1].path);
        return true;
      case "ArrowLeft":
        if (row.expanded) tree.toggle(row.path);
        else select(folderOf(row.path));
        return true;
      case "Enter":
      case " ":
        activate(workspace, row);
        return true;
      case "F2":
        if (!row.gone) tree.naming.value = { kind: "rename", path: row.path };
        return true;
      case "Delete":
        if (!row.gone) void remove(workspace, row);
        return true;
      default:
        return false;
    }
  };
}
