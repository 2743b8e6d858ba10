// Gives files to a file input, or to a button or a drop zone that stands for one.
import type { Upload } from "../dom";
import { announce } from "../input/keys/editing";
import { pause } from "../input/pause";
import { click } from "../input/pointer";
import { quote } from "../outline";
import { isPrivate, matches } from "../reach";
import { Refusal } from "../refusal";
import { unfit } from "./options";
import { until } from "./wait";

export const FILE_INPUT = "input[type=file]";
const OPENING_MS = 300;

export async function upload(element: HTMLElement, uploads: Upload[]): Promise<string | undefined> {
  const view = element.ownerDocument.defaultView ?? self;
  const transfer = new view.DataTransfer();
  for (const { name, type, data } of uploads) {
    const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
    transfer.items.add(new view.File([bytes], name, { type }));
  }
  const names = uploads.map(({ name }) => quote(name)).join(", ");
  const input = ownInput(element) ?? (await openedBy(element));
  if (!input) {
    if (await drop(element, transfer)) return `Dropped ${names} on it.`;
    throw unfit("This element takes no files.", "Give the ref of a file field, of its button or of a drop zone.");
  }
  check(input, uploads);
  input.files = transfer.files;
  announce(input);
  // An app that has taken the files often empties the input, so its value would not tell.
  return names ? `Gave it ${names}.` : undefined;
}

function ownInput(element: HTMLElement): HTMLInputElement | undefined {
  if (matches(element, FILE_INPUT)) return element as HTMLInputElement;
  const inner = element.querySelectorAll<HTMLInputElement>(FILE_INPUT);
  const labelled = element.closest("label")?.control;
  if (labelled?.matches(FILE_INPUT)) return labelled as HTMLInputElement;
  return inner.length === 1 ? inner[0] : undefined;
}

/** Clicks the element, and catches the file input that the page then clicks, before it opens the user's chooser. */
async function openedBy(element: HTMLElement): Promise<HTMLInputElement | undefined> {
  const { form, type } = element as HTMLButtonElement;
  if (element.isContentEditable || matches(element, "input:not([type=button]), textarea, select")) return;
  const elsewhere = (form && type !== "button") || element.closest("a[href]");
  let opened: HTMLInputElement | undefined;
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const onClick = (event: Event): void => {
    const target = event.composedPath()[0] as HTMLInputElement;
    if (target.type === "file") opened = target;
    // Giving a file is no leave to send a form or follow a link.
    if (target.type === "file" || elsewhere) event.preventDefault();
  };
  element.ownerDocument.defaultView?.addEventListener("click", onClick, options);
  try {
    await click(element);
    return await until(() => opened, OPENING_MS);
  } finally {
    listening.abort();
  }
}

/** Gives whether the page took the drop. */
async function drop(zone: HTMLElement, dataTransfer: DataTransfer): Promise<boolean> {
  const view = zone.ownerDocument.defaultView ?? self;
  const { x, y, width, height } = zone.getBoundingClientRect();
  const init = { dataTransfer, clientX: x + width / 2, clientY: y + height / 2, bubbles: true, composed: true, view };
  const taken = (type: string): boolean => !zone.dispatchEvent(new view.DragEvent(type, { ...init, cancelable: true }));
  taken("dragenter");
  await pause();
  if (taken("dragover") || zone.isContentEditable) return taken("drop");
  taken("dragleave");
  return false;
}

function check(input: HTMLInputElement, uploads: Upload[]): void {
  if (isPrivate(input))
    throw new Refusal("denied", "Only the user can use this field.", "Ask the user to add the file.");
  if (input.matches(":disabled")) throw new Refusal("conflict", "The file field is disabled.", "Read the page again.");
  if (uploads.length > 1 && !input.multiple) throw unfit("The field takes one file.", "Give one path.");
  const kinds = input.accept.toLowerCase().match(/[^\s,]+/g) ?? [];
  const refused = uploads.find((upload) => kinds.length > 0 && !kinds.some((kind) => isOfKind(upload, kind)));
  if (refused) throw unfit(`The field does not take ${quote(refused.name)}.`, `It takes ${quote(input.accept, 300)}.`);
}

function isOfKind({ name, type }: Upload, kind: string): boolean {
  if (kind.startsWith(".")) return name.toLowerCase().endsWith(kind);
  const essence = type.toLowerCase().split(";")[0];
  return kind.startsWith("*") || (kind.endsWith("/*") ? essence.startsWith(kind.slice(0, -1)) : essence === kind);
}
