import { type Signal, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";

export interface Dialog {
  label: string;
  content: ComponentChildren;
  dismiss(): void;
  /** Set once it is on screen. */
  hide?(): void;
}

/** The one modal dialog. */
export class Dialogs {
  readonly open: Signal<Dialog | undefined> = signal(undefined);

  /** Resolves to what the content passes to `done`, or to undefined if the user dismisses it. */
  show<T>(label: string, draw: (done: (answer?: T) => void) => ComponentChildren): Promise<T | undefined> {
    this.open.value?.dismiss();
    return new Promise((resolve) => {
      const done = (answer?: T): void => {
        dialog.hide?.();
        if (this.open.value === dialog) this.open.value = undefined;
        resolve(answer);
      };
      const dialog: Dialog = { label, content: draw(done), dismiss: () => done() };
      this.open.value = dialog;
    });
  }
}
