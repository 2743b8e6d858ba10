// Rich-text editors. Each keeps a model of its own, and takes in only what comes by the events that it listens to.
import { aim } from "../input/aim";
import { press } from "../input/keyboard";
import { checkEditor, edit } from "../input/keys/editing";
import { moveFocus } from "../input/keys/focus";
import { focused } from "../input/keys/receiver";
import { pause } from "../input/pause";
import { Refusal } from "../refusal";
import { leave } from "./text";
import { until } from "./wait";

const REDRAW_MS = 300;

export async function write(editor: HTMLElement, value: string): Promise<void> {
  checkEditor(editor);
  await aim(editor);
  moveFocus(editor);
  await caughtUp(editor);
  // By the key, since an editor that draws only the lines in view has more text than the browser can select.
  await press("Mod+a", editor);
  await caughtUp(editor);
  await press("Backspace", editor);
  await caughtUp(editor);
  if (value) await insert(editor, value.replace(/\r\n?/g, "\n"));
  await leave(editor);
}

/** Pasted text becomes paragraphs with no Enter, which may send a message, and no indent or bracket is added to it. */
async function insert(editor: HTMLElement, text: string): Promise<void> {
  const view = editor.ownerDocument.defaultView ?? self;
  const before = editor.innerHTML;
  const clipboardData = new view.DataTransfer();
  clipboardData.setData("text/plain", text);
  const paste = new view.ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (!editor.dispatchEvent(paste) && (await until(() => editor.innerHTML !== before, REDRAW_MS))) return;
  if (focused() === editor) edit(editor, "insertText", text);
  if (!(await until(() => editor.innerHTML !== before, REDRAW_MS))) {
    throw new Refusal("failed", "The editor did not take the text.", "Read the page to see what it holds now.");
  }
}

/** An editor learns of a selection from an event, which the browser may hold back until it next draws. */
async function caughtUp(editor: HTMLElement): Promise<void> {
  await pause();
  editor.ownerDocument.dispatchEvent(new Event("selectionchange"));
  await pause();
  if (focused() !== editor)
    throw new Refusal("failed", "The editor did not keep the focus.", "Click it, then try again.");
}
