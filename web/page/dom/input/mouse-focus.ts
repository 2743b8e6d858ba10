// What the browser does after a mousedown that the page let be: it moves the focus and the caret.
import { matches } from "../reach";
import { type Point, pointIn } from "./hit";
import { moveFocus } from "./keys/focus";

const FOCUSABLE =
  ":is(a[href], button, input, select, textarea, details > summary:first-of-type, iframe, [tabindex]):not(:disabled)";

/** `around` is what was pressed and all around it. `count` is the number of the click, or 0 to leave the selection. */
export function focusAt(around: Element[], point: Point, count: number): void {
  const shown = around.filter((element) => element.isConnected) as HTMLElement[];
  if (shown.length === 0) return;
  const page = shown[0].ownerDocument;
  const taker = shown.find(takesFocus);
  moveFocus(taker, { preventScroll: true });
  // A press on a button or on what cannot be selected keeps the selection, which toolbars rely on.
  const keeps = (element: Element): boolean =>
    matches(element, "a[href], button, input, select, textarea") || getComputedStyle(element).userSelect === "none";
  if (count === 0 || (!shown[0].isContentEditable && shown.some(keeps))) return;
  const { x, y } = pointIn(page, point);
  const root = shown[0].getRootNode();
  const caret = page.caretPositionFromPoint(x, y, { shadowRoots: root === page ? [] : [root as ShadowRoot] });
  const selection = page.getSelection();
  // The panel may lie over the point, and a handler may have sent the focus on to a field.
  if (!caret || !(taker ?? shown[0]).contains(caret.offsetNode) || page.activeElement?.matches("input, textarea"))
    return;
  selection?.collapse(caret.offsetNode, caret.offset);
  if (count !== 2) return;
  selection?.modify("move", "backward", "word");
  selection?.modify("extend", "forward", "word");
}

function takesFocus(element: HTMLElement): boolean {
  const editor = element.isContentEditable && !element.parentElement?.isContentEditable;
  return editor || matches(element, FOCUSABLE) || element.shadowRoot?.delegatesFocus === true;
}
