import type { JSX } from "preact";
import { useCell } from "../../panel/state/cell";
import type { Ide } from "../ide";

export function OpenDialog({ ide }: { ide: Ide }): JSX.Element | null {
  const dialog = useCell(ide.dialogs.open);
  if (!dialog) return null;
  const show = (element: HTMLDialogElement | null): void => {
    if (element && !element.open) queueMicrotask(() => element.showModal());
  };
  return (
    <dialog key={dialog} class="ide-dialog" aria-label={dialog.label} ref={show} onClose={dialog.dismiss}>
      {dialog.content}
    </dialog>
  );
}
