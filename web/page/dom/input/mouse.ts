// The one mouse of this document: where it is, what it holds, and the events of each thing that it does.
import { Capture } from "./capture";
import {
  closest,
  commonAncestor,
  hitAt,
  isWithheld,
  lineage,
  lineageAcrossFrames,
  PANEL,
  type Point,
  pointIn,
} from "./hit";
import { styleAsHovered } from "./hover-styles";
import { focusAt } from "./mouse-focus";

const POINTER_ID = 1;
const LEFT = 0;
const RIGHT = 2;

interface Press {
  target: Element;
  button: number;
  count: number;
  capture: Capture;
  /** The holder that the page was last told of. */
  captor?: Element;
  /** A cancelled pointerdown stops the mouse events of its press. */
  muted: boolean;
}

let position: Point = { x: 0, y: 0 };
/** The hovered elements, innermost first. They are kept, as the innermost may be removed. */
let hovered: Element[] = [];
let press: Press | undefined;

/** What the pointer is over. Private content gets no event. */
export function under(point: Point = position): Element | undefined {
  const hit = hitAt(point);
  return hit && !isWithheld(hit) ? hit : undefined;
}

/** What every event of the mouse at a point has. */
export function eventAt(target: Element, point: Point): MouseEventInit {
  const { x, y } = pointIn(target.ownerDocument, point);
  const place = { clientX: x, clientY: y, screenX: screenX + point.x, screenY: screenY + point.y };
  return { bubbles: true, cancelable: true, composed: true, view: target.ownerDocument.defaultView, ...place };
}

/** Says whether the page let the event be. Awaiting it runs the listeners' microtasks, as after a real one. */
async function send(target: Element, type: string, more: PointerEventInit = {}): Promise<boolean> {
  if (/^mouse(down|up)|click$/.test(type) && closest(target, ":is(button, input, select, textarea):disabled"))
    return true;
  const view = target.ownerDocument.defaultView ?? self;
  const buttons = press ? (press.button === RIGHT ? 2 : 1) : 0;
  const init: PointerEventInit = {
    ...eventAt(target, position),
    ...(/enter|leave/.test(type) && { bubbles: false, cancelable: false, composed: false }),
    buttons,
    button: type.includes("pointer") ? -1 : 0,
    pointerId: POINTER_ID,
    pointerType: "mouse",
    isPrimary: true,
    pressure: buttons ? 0.5 : 0,
    ...more,
  };
  return target.dispatchEvent(
    /^mouse|^dbl/.test(type) ? new view.MouseEvent(type, init) : new view.PointerEvent(type, init),
  );
}

/** `cause` has the buttons of the event that follows. `captured` is whether `to` has just taken the pointer. */
async function cross(to: Element | undefined, cause: PointerEventInit, captured: boolean): Promise<void> {
  const moved = hovered[0] !== to;
  const before = hovered.filter((element) => element.isConnected);
  const after = lineageAcrossFrames(to);
  const from = hovered[0]?.isConnected ? hovered[0] : undefined;
  hovered = after;
  const tell = (target: Element, type: string, other?: Element): Promise<boolean> =>
    send(target, type, { ...cause, relatedTarget: other?.ownerDocument === target.ownerDocument ? other : null });
  for (const kind of ["pointer", "mouse"]) {
    if (moved && from) await tell(from, `${kind}out`, to);
    for (const left of before) if (!after.includes(left)) await tell(left, `${kind}leave`, to);
    if (moved && to) await tell(to, `${kind}over`, from);
    for (const met of after.toReversed()) if (!before.includes(met)) await tell(met, `${kind}enter`, from);
    if (to && captured && kind === "pointer") await tell(to, "gotpointercapture");
  }
  // Nothing is revealed in the middle of a drag, and looking through every rule at each step would be slow.
  if (!press) styleAsHovered(after);
  addEventListener("pointerdown", yieldToUser, true);
}

/** The user's own press on the page ends the hovering. One in the panel, as on an approval, does not. */
function yieldToUser(event: Event): void {
  if (event.isTrusted && !closest(event.target as Element, PANEL)) styleAsHovered([]);
}

/** Finds anew what gets the next event, since the page may have changed under the pointer. */
async function retarget(cause: PointerEventInit = {}): Promise<Element | undefined> {
  const holder = press?.capture.holder?.isConnected ? press.capture.holder : undefined;
  const told = press?.captor;
  if (press) press.captor = holder;
  if (told && told !== holder) await send(told, "lostpointercapture", cause);
  const target = holder ?? under();
  // A change of layout is noticed before the next event, and a capture only with it.
  await cross(target, holder || told ? cause : {}, holder !== undefined && told !== holder);
  return target;
}

/** `grip` gets the pointer events in place of what is under the pointer, unless the page captures them. */
export async function moveTo(point: Point, grip?: Element): Promise<void> {
  const movement = { movementX: point.x - position.x, movementY: point.y - position.y };
  position = { x: point.x, y: point.y };
  const target = await retarget();
  // A drag goes on past the window's edge.
  const reached = target ?? (press && !hitAt(point) ? press.target.ownerDocument.documentElement : undefined);
  if (!reached) return;
  await send(grip?.isConnected ? grip : reached, "pointermove", movement);
  if (!press?.muted) await send(reached, "mousemove", movement);
}

/** Says whether the page left the press to the browser. Every `down` must be followed by `up` or `cancel`. */
export async function down(target: Element, right: boolean = false, count: number = 1): Promise<boolean> {
  const button = right ? RIGHT : LEFT;
  press?.capture.end();
  const now: Press = { target, button, count, capture: new Capture(target.ownerDocument, POINTER_ID), muted: false };
  press = now;
  const around = lineage(target);
  now.muted = !(await send(target, "pointerdown", { button }));
  const left = around.find((element) => element.isConnected) ?? target;
  const allowed = !now.muted && (await send(left, "mousedown", { button, detail: count }));
  if (allowed) focusAt(around, position, right ? 0 : count);
  if (right) await send(under() ?? left, "contextmenu", { button });
  return allowed;
}

export async function up(grip?: Element): Promise<void> {
  if (!press) return;
  const { target: pressed, button, count, capture, muted } = press;
  const target = await retarget({ button, buttons: 0 });
  const { captor } = press;
  const clicked = captor ?? (target && commonAncestor(pressed, target));
  press = undefined;
  const init = { button, detail: count };
  // Over private content or past the window's edge too, the page must learn that the button is up.
  const released = target ?? pressed.ownerDocument.documentElement;
  await send(grip?.isConnected ? grip : released, "pointerup", { button });
  if (!muted) await send(released, "mouseup", init);
  if (captor) await send(captor, "lostpointercapture", { button });
  capture.end();
  if (!clicked?.isConnected) return;
  await send(clicked, button === RIGHT ? "auxclick" : "click", init);
  if (count === 2 && button === LEFT) await send(clicked, "dblclick", init);
}

/** Ends a press with no click, as when the browser takes it over for drag and drop. */
export async function cancel(): Promise<void> {
  if (!press) return;
  const { target, capture } = press;
  press = undefined;
  capture.end();
  await send(target, "pointercancel", { cancelable: false });
}
