import { useEffect, useRef, useState } from "preact/hooks";
import type { Workspace } from "../workspace";
import { folderAt, move } from "./actions";
import { folderOf, within } from "./paths";
import type { Row } from "./rows";
import { dropped, upload } from "./upload";

/** A folder opens when something is held over it for this many ms. */
const HOLD: number = 600;

type Handlers = Record<`onDrag${"Start" | "Enter" | "Over" | "Leave" | "End"}` | "onDrop", (event: DragEvent) => void>;

export function rowUnder(workspace: Workspace, event: Event): Row | undefined {
  const path = (event.target as Element).closest<HTMLElement>("[data-path]")?.dataset.path;
  return workspace.files.tree.rows.value?.find((row) => row.path === path);
}

/** Moves the rows that are dragged, and uploads what comes from outside. Gives the folder that would receive it. */
export function useDrag(workspace: Workspace): [string | undefined, Handlers] {
  const [receiver, setReceiver] = useState<string | undefined>(undefined);
  const dragged = useRef<string | undefined>(undefined);

  useEffect(() => {
    if (!receiver) return;
    const timer = setTimeout(() => workspace.files.tree.expand([receiver]), HOLD);
    return () => clearTimeout(timer);
  }, [receiver]);

  /** Claims the event if its load may land here. Elsewhere in the window, a dropped folder opens as a workspace. */
  const claim = (event: DragEvent): string | undefined => {
    const folder = folderAt(rowUnder(workspace, event));
    const path = event.dataTransfer?.types.includes("Files") ? undefined : (dragged.current ?? "");
    if (path !== undefined && (within(folder, path) || folder === folderOf(path))) return undefined;
    event.preventDefault();
    event.stopPropagation();
    return folder;
  };
  const hover = (event: DragEvent): void => setReceiver(claim(event));
  const end = (): void => {
    dragged.current = undefined;
    setReceiver(undefined);
  };

  return [
    receiver,
    {
      onDragStart(event) {
        dragged.current = (event.target as HTMLElement).dataset?.path;
        if (dragged.current) event.dataTransfer?.setData("text/plain", dragged.current);
      },
      onDragEnter: hover,
      onDragOver: hover,
      onDragLeave({ currentTarget, relatedTarget }) {
        if (!(currentTarget as Node).contains(relatedTarget as Node | null)) setReceiver(undefined);
      },
      onDragEnd: end,
      onDrop(event) {
        const [folder, path, transfer] = [claim(event), dragged.current, event.dataTransfer];
        end();
        if (folder === undefined) return;
        if (transfer?.types.includes("Files")) void upload(workspace, folder, dropped(workspace, transfer));
        else if (path) void move(workspace, path, folder);
      },
    },
  ];
}
