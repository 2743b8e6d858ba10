// What the browser does for a key that the page has not prevented. It does none of it for an event from a script.
import { isPrivate, matches } from "../../reach";
import { lineage, lineageAcrossFrames } from "../hit";
import { adjust } from "./controls";
import { commit, edit, hasCaret, isTextField, moveCaret, selectAll } from "./editing";
import { moveFocus } from "./focus";
import { takesKeys } from "./receiver";
import { type Stroke, sendKey, types } from "./stroke";
import { nextStop } from "./tab-order";

const BUTTON = "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])";
export const PRESSED_BY_SPACE = `${BUTTON}, input[type=checkbox], input[type=radio]:not(:checked)`;
const LINE_PIXELS = 40;
/** A page of scrolling keeps some of the last in view. */
const PAGE_SHARE = 0.875;

/** May give a sentence for the answer. */
export function carryOut(element: HTMLElement, stroke: Stroke): string | undefined {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = stroke;
  // A link is followed as the key goes down, so it gets no keypress.
  if (key === "Enter" && matches(element, "a[href], area[href]")) return void element.click();
  if ((key === "Enter" || types(stroke)) && !sendKey(element, "keypress", stroke)) return;
  if (key === "Tab" && !ctrlKey && !metaKey && !altKey) return tab(element, Boolean(shiftKey));
  if (key === "Enter") enter(element, stroke);
  else if (key === "Escape") dismiss(element);
  else if (key === "a" && (ctrlKey || metaKey)) selectAll(element);
  else if (adjust(element, stroke)) return;
  else if (hasCaret(element)) write(element, stroke);
  else if (key !== " " || !matches(element, `${BUTTON}, input`)) scroll(element, stroke);
}

function tab(element: HTMLElement, backwards: boolean): string | undefined {
  const next = nextStop(element, backwards);
  if (!next) return;
  moveFocus(next);
  if (!takesKeys(next)) return "The focus is now in a field that only the user can use.";
  if (next.localName === "input" && isTextField(next)) next.select();
}

function write(element: HTMLElement, stroke: Stroke): void {
  const unit = stroke.ctrlKey || stroke.altKey ? "Word" : "Content";
  if (types(stroke)) edit(element, "insertText", stroke.key);
  else if (stroke.key === "Backspace") edit(element, `delete${unit}Backward`);
  else if (stroke.key === "Delete") edit(element, `delete${unit}Forward`);
  else if (!moveCaret(element, stroke)) scroll(element, stroke);
}

function enter(element: HTMLElement, { shiftKey, ctrlKey, metaKey, altKey }: Stroke): void {
  if (matches(element, BUTTON)) element.click();
  else if (element.localName === "input") submit(element as HTMLInputElement);
  else if (ctrlKey || metaKey || altKey) return;
  else edit(element, shiftKey || element.localName === "textarea" ? "insertLineBreak" : "insertParagraph");
}

/** HTML's implicit submission: by the form's first submit button, or with none if the form has one field. */
function submit(field: HTMLInputElement): void {
  commit(field);
  const { form } = field;
  if (!form || /^(file|color)$/.test(field.type)) return;
  const all = (field.getRootNode() as Document).querySelectorAll<HTMLInputElement>("input, button");
  const members = [...all].filter((member) => member.form === form);
  const button = members.find(({ type }) => type === "submit" || type === "image");
  const blocking = members.filter((member) => /date|time|month|week/.test(member.type) || isTextField(member));
  if (button) button.click();
  else if (blocking.length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

/** Closes the topmost popover or dialog. */
function dismiss(element: HTMLElement): void {
  if (matches(element, "input[type=search]:read-write") && (element as HTMLInputElement).value) {
    selectAll(element);
    edit(element, "deleteContentBackward");
    return;
  }
  const boxes = lineage(element) as HTMLElement[];
  const roots = new Set(boxes.map((box) => box.getRootNode() as Document));
  const topmost = (selector: string, first: HTMLElement[] = []): HTMLElement | undefined =>
    [...first, ...[...roots].flatMap((root) => [...root.querySelectorAll<HTMLElement>(selector)].reverse())].find(
      (box) => matches(box, selector) && !isPrivate(box),
    );
  const popover = topmost(":popover-open:not([popover=manual])");
  const dialog = topmost("dialog:modal, dialog[open]:is([closedby=any], [closedby=closerequest])", boxes);
  if (popover) popover.hidePopover();
  else if (dialog?.getAttribute("closedby") !== "none") (dialog as HTMLDialogElement | undefined)?.requestClose();
}

/** Scrolls the innermost box around the element that can still move that way. */
function scroll(element: HTMLElement, { key, shiftKey, altKey }: Stroke): void {
  const sideways = key === "ArrowLeft" || key === "ArrowRight";
  for (const box of altKey ? [] : lineageAcrossFrames(element)) {
    const root = box === box.ownerDocument.documentElement;
    const scroller = root ? (box.ownerDocument.scrollingElement ?? box) : box;
    const overflow = getComputedStyle(box)[sideways ? "overflowX" : "overflowY"];
    if (root ? /hidden|clip/.test(overflow) : !/auto|scroll/.test(overflow)) continue;
    const { scrollTop, scrollLeft, scrollHeight, clientHeight } = scroller;
    const page = clientHeight * PAGE_SHARE;
    const by = {
      ...{ ArrowUp: -LINE_PIXELS, ArrowLeft: -LINE_PIXELS, PageUp: -page, Home: -scrollHeight },
      ...{ ArrowDown: LINE_PIXELS, ArrowRight: LINE_PIXELS, PageDown: page, End: scrollHeight },
      " ": shiftKey ? -page : page,
    }[key];
    if (!by) return;
    scroller.scrollBy({ [sideways ? "left" : "top"]: by, behavior: "instant" });
    if (scroller.scrollTop !== scrollTop || scroller.scrollLeft !== scrollLeft) return;
  }
}
