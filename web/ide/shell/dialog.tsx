import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Ide } from "../ide";
import type { Dialog } from "./dialogs";

function Modal({ dialog }: { dialog: Dialog }): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const modal = element.current as HTMLDialogElement;
    modal.showModal();
    // Closing gives the focus back at once, so that whoever awaits the answer can move it on.
    dialog.hide = () => modal.close();
  }, [dialog]);
  // A stray click must not throw away a form.
  const onPointerDown = ({ target }: PointerEvent): void => {
    if (target === element.current && !element.current?.querySelector("form")) dialog.dismiss();
  };
  return (
    <dialog
      class="ide-dialog"
      aria-label={dialog.label}
      ref={element}
      onClose={dialog.dismiss}
      onPointerDown={onPointerDown}
    >
      {dialog.content}
    </dialog>
  );
}

export function OpenDialog({ ide }: { ide: Ide }): JSX.Element | null {
  const dialog = ide.dialogs.open.value;
  return dialog ? <Modal key={dialog} dialog={dialog} /> : null;
}
