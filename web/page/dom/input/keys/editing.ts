// Typing, deleting and the caret. The browser does the editing, so its `input` event is trusted and the user can undo.
import { matches } from "../../reach";
import { Refusal } from "../../refusal";
import { checkReceiver, focused } from "./receiver";
import type { Stroke } from "./stroke";

const COMMANDS = {
  insertText: "insertText",
  insertParagraph: "insertParagraph",
  insertLineBreak: "insertLineBreak",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
  deleteWordBackward: "delete",
  deleteWordForward: "forwardDelete",
} as const;

/** The fields that were edited and have not yet told of a change, with what they held before. */
const uncommitted: WeakMap<Element, string> = new WeakMap();

export function isTextField(element: Element): element is HTMLInputElement {
  if (element.localName !== "input") return element.localName === "textarea";
  return /^(text|search|url|tel|email|number|password)$/.test((element as HTMLInputElement).type);
}

export function hasCaret(element: HTMLElement): boolean {
  return isTextField(element) || (element.isContentEditable && !matches(element, "input, select, button"));
}

export function checkEditor(element: HTMLElement): void {
  if (element.isContentEditable && element.querySelector("[data-tabkeel-private]")) {
    throw new Refusal("denied", "Editing here could replace private content.", "Ask the user to edit it.");
  }
}

/** Edits at the caret of the focused element, unless the page prevents that or does it itself. */
export function edit(element: HTMLElement, inputType: keyof typeof COMMANDS, data: string | null = null): void {
  if (!hasCaret(element) || matches(element, ":is(input, textarea):read-only")) return;
  checkReceiver(element);
  const page = element.ownerDocument;
  const selection = page.getSelection();
  const view = page.defaultView ?? self;
  const field = isTextField(element);
  const targetRanges = field || !selection?.rangeCount ? [] : [new view.StaticRange(selection.getRangeAt(0))];
  if (field) noteEdit(element);
  // A command sends no beforeinput, which is all that some editors listen to.
  const init = { inputType, data, targetRanges, bubbles: true, cancelable: true, composed: true };
  if (!element.dispatchEvent(new view.InputEvent("beforeinput", init))) return;
  // The command goes to whatever has the focus, which a listener may have moved.
  if (focused() !== element) return;
  if (inputType.startsWith("deleteWord") && !selection?.toString()) {
    selection?.modify("extend", inputType.endsWith("Backward") ? "backward" : "forward", "word");
  }
  page.execCommand(COMMANDS[inputType], false, data ?? "");
}

function noteEdit(field: HTMLInputElement): void {
  if (uncommitted.has(field)) return;
  uncommitted.set(field, field.value);
  field.addEventListener("change", () => uncommitted.delete(field), { once: true });
}

/** Sends the `change` that is due to a field, if the browser has not. */
export function commit(field: HTMLElement): void {
  const before = uncommitted.get(field);
  uncommitted.delete(field);
  if (before === undefined || before === (field as HTMLInputElement).value) return;
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Tells of a value that was picked, not typed. */
export function announce(field: HTMLElement): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

export function setValue(field: HTMLInputElement, value: string): void {
  // React watches the element's own setter, and ignores an event for a value that came through it.
  Reflect.set(Object.getPrototypeOf(field), "value", value, field);
}

export function selectAll(element: HTMLElement): void {
  if (isTextField(element)) element.select();
  else element.ownerDocument.execCommand("selectAll");
}

/** Gives false for a key that does not move a caret. */
export function moveCaret(element: HTMLElement, { key, shiftKey, ctrlKey, altKey, metaKey }: Stroke): boolean {
  const across = metaKey ? "lineboundary" : ctrlKey || altKey ? "word" : "character";
  const along = metaKey || element.localName === "input" ? "documentboundary" : "line";
  const end = ctrlKey || metaKey ? "documentboundary" : "lineboundary";
  const move = {
    ArrowLeft: ["left", across],
    ArrowRight: ["right", across],
    ArrowUp: ["backward", along],
    ArrowDown: ["forward", along],
    Home: ["backward", end],
    End: ["forward", end],
  }[key];
  if (move) element.ownerDocument.getSelection()?.modify(shiftKey ? "extend" : "move", move[0], move[1]);
  return Boolean(move);
}
