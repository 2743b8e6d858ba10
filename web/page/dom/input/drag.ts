// Drags in steps, as a hand does: with the mouse's own events, or by HTML's drag and drop.
import { matches } from "../reach";
import { Refusal } from "../refusal";
import { aim } from "./aim";
import { gripOf } from "./capture";
import { centreOf, hitAt, lineage, type Point, rectOf } from "./hit";
import { cancel, down, eventAt, moveTo, under, up } from "./mouse";
import { pause } from "./pause";
import { approach } from "./pointer";

export { slide } from "./slide";

const STEPS = 12;
/** Pages and browsers take a shorter move for a click. */
const THRESHOLD = 6;
/** Lists reorder on a timer or after an animation, so the pointer rests before it lets go. */
const REST_MS = 120;

export interface Offset {
  dx: number;
  dy: number;
}

export async function drag(element: Element, to: Element | Offset): Promise<string | undefined> {
  const onto = "nodeType" in to ? to : undefined;
  // What cannot be reached is refused before anything is picked up.
  if (onto) await aim(onto);
  const start = await approach(element);
  if (matches(start.hit, "input[type=range]")) {
    throw new Refusal("invalid_arguments", "This slider cannot be dragged.", "Give its value to page_fill.");
  }
  const { dx, dy } = "nodeType" in to ? offsetTo(start, centreOf(rectOf(to))) : to;
  const share = Math.min(1, THRESHOLD / Math.hypot(dx, dy));
  const first = { x: start.x + dx * share, y: start.y + dy * share };
  // Lists make room as soon as something is picked up, so a place in view is taken before that.
  const seen = onto ? placeOn(onto, start) : { x: start.x + dx, y: start.y + dy };
  const destination = async (): Promise<Point> => seen ?? (await aim(onto as Element));

  const allowed = await down(start.hit);
  try {
    await pause();
    const grip = gripOf(start.hit, onto);
    await moveTo(first, grip);
    const source = lineage(start.hit).find((box) => (box as HTMLElement).draggable);
    const data = new DataTransfer();
    if (allowed && source && startDrag(source, start, data)) {
      await cancel();
      return await carry(source, first, destination, data);
    }
    await pause();
    await travel(first, await destination(), (point) => moveTo(point, grip));
    await up(grip);
  } finally {
    await cancel();
  }
}

function offsetTo(from: Point, to: Point): Offset {
  return { dx: to.x - from.x, dy: to.y - from.y };
}

/** A little past the middle, since a list decides by the half that the pointer is in. */
function placeOn(element: Element, from: Point): Point | undefined {
  const rect = rectOf(element);
  const centre = centreOf(rect);
  const past = (way: number, size: number): number =>
    Math.abs(way) < size / 2 ? 0 : Math.sign(way) * Math.min(size / 4, 4);
  const point = {
    x: centre.x + past(centre.x - from.x, rect.width),
    y: centre.y + past(centre.y - from.y, rect.height),
  };
  return lineage(hitAt(point)).includes(element) ? point : undefined;
}

async function travel(from: Point, to: Point, visit: (point: Point) => Promise<void>): Promise<void> {
  for (let step = 1; step <= STEPS; step++) {
    await visit({ x: from.x + ((to.x - from.x) * step) / STEPS, y: from.y + ((to.y - from.y) * step) / STEPS });
    await pause();
  }
  await pause(REST_MS);
  await visit(to);
  await pause();
}

function sendDrag(target: Element, type: string, point: Point, data: DataTransfer, relatedTarget?: Element): boolean {
  const view = target.ownerDocument.defaultView ?? self;
  const buttons = /drop|dragend/.test(type) ? 0 : 1;
  const cancelable = !/dragleave|dragend/.test(type);
  const init = { ...eventAt(target, point), buttons, cancelable, relatedTarget, dataTransfer: data };
  return target.dispatchEvent(new view.DragEvent(type, init));
}

function startDrag(source: Element, point: Point, data: DataTransfer): boolean {
  // A DataTransfer that a script made ignores what is assigned to these two.
  Object.defineProperties(data, {
    effectAllowed: { value: "uninitialized", writable: true },
    dropEffect: { value: "none", writable: true },
  });
  if (matches(source, "a[href]")) {
    for (const type of ["text/uri-list", "text/plain"]) data.setData(type, (source as HTMLAnchorElement).href);
  }
  return sendDrag(source, "dragstart", point, data);
}

async function carry(
  source: Element,
  from: Point,
  to: () => Promise<Point>,
  data: DataTransfer,
): Promise<string | undefined> {
  let over: Element | undefined;
  let at = from;
  let welcome = false;
  let dropped = false;
  try {
    await pause();
    await travel(from, await to(), async (point) => {
      at = point;
      sendDrag(source, "drag", at, data);
      const [last, next] = [over, under(at)];
      over = next;
      if (next && next !== last) sendDrag(next, "dragenter", at, data, last);
      if (last && next !== last) sendDrag(last, "dragleave", at, data, next);
      data.dropEffect = (/copy|link|move|none/.exec(data.effectAllowed)?.[0] ?? "copy") as DataTransfer["dropEffect"];
      welcome = next !== undefined && !sendDrag(next, "dragover", at, data) && data.dropEffect !== "none";
    });
    dropped = welcome;
  } finally {
    if (!dropped) data.dropEffect = "none";
    if (over) sendDrag(over, dropped ? "drop" : "dragleave", at, data);
    await pause();
    sendDrag(source, "dragend", at, data);
  }
  return dropped ? undefined : "Nothing there took the drop.";
}
