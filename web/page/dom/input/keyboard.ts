// Presses a key as a keyboard does: its events, and then what the browser would have done.
import { matches } from "../reach";
import { Refusal } from "../refusal";
import { aim } from "./aim";
import { lineageAcrossFrames } from "./hit";
import { carryOut, PRESSED_BY_SPACE } from "./keys/defaults";
import { checkEditor } from "./keys/editing";
import { moveFocus } from "./keys/focus";
import { checkReceiver, focused, receiver, takesKeys } from "./keys/receiver";
import { modifiersOf, parseStroke, type Stroke, sendKey } from "./keys/stroke";

/** With no element, the key goes to what has the page's focus. */
export async function press(key: string, element?: HTMLElement): Promise<string | undefined> {
  const stroke = parseStroke(key);
  if (usesClipboard(stroke)) {
    throw new Refusal(
      "denied",
      "The clipboard is the user's.",
      "Use page_read to get text, and page_fill to enter it.",
    );
  }
  const target = await reach(element ?? receiver());
  checkEditor(target);
  const modifiers = modifiersOf(stroke);
  for (const modifier of modifiers) sendKey(target, "keydown", modifier);
  const before = focused();
  const allowed = sendKey(target, "keydown", stroke);
  // Frameworks redraw in a microtask, which the browser would run before it goes on.
  await Promise.resolve();

  // What follows goes to where the page has put the focus.
  const current = (): HTMLElement => (focused() === before ? target : focused());
  let note: string | undefined;
  if (allowed && takesKeys(current())) {
    checkEditor(current());
    note = carryOut(current(), stroke);
  }
  await Promise.resolve();
  const last = current();
  if (!takesKeys(last)) return note;
  const released = sendKey(last, "keyup", stroke);
  if (stroke.key === " " && allowed && released && last === target && matches(last, PRESSED_BY_SPACE)) last.click();
  for (const modifier of modifiers.reverse()) sendKey(last, "keyup", modifier);
  return note;
}

function usesClipboard({ key, ctrlKey, metaKey, shiftKey }: Stroke): boolean {
  if (key === "Insert") return Boolean(ctrlKey || shiftKey);
  return Boolean(ctrlKey || metaKey) && /^[cvx]$/i.test(key);
}

/** Gives the element the focus, and returns what then gets the keys. */
async function reach(element: HTMLElement): Promise<HTMLElement> {
  checkReceiver(element);
  const holds = (): boolean =>
    element !== element.ownerDocument.body && lineageAcrossFrames(focused()).includes(element);
  if (!holds()) {
    // What a dialog covers is out of reach for the keys too.
    if (element !== element.ownerDocument.body && element !== receiver()) await aim(element);
    const fresh = element.localName === "input" || element.localName === "textarea";
    moveFocus(element);
    if (fresh) caretToEnd(element as HTMLInputElement);
  }
  // An element that takes no focus still hears the key, which must then not act on another.
  if (!holds() && focused().localName !== "tabkeel-agent") moveFocus(undefined);
  const target = holds() ? focused() : element;
  checkReceiver(target);
  return target;
}

/** A script's focus puts the caret before a text that was never touched, where nobody would go on typing. */
function caretToEnd(field: HTMLInputElement): void {
  if (focused() !== field || field.selectionEnd) return;
  field.ownerDocument.getSelection()?.modify("move", "forward", "documentboundary");
}
