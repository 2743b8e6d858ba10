// Scrolls the page or a box, and says where it now is. Nothing is pressed or focused.
import { matches } from "../reach";
import { Refusal } from "../refusal";
import { centreOf, hitAt, isWithheld, lineage, lineageAcrossFrames, rectOf } from "./hit";
import { eventAt } from "./mouse";
import { pause } from "./pause";

/** Some of what was seen stays in view, so no row falls between two readings. */
const PAGE_SHARE = 0.85;
const GRID = [0.5, 0.3, 0.7, 0.1, 0.9];
const SCRIPT_MS = 100;
const WAYS = ["down", "up", "top", "bottom", "left", "right"];

interface Extent {
  offset: number;
  shown: number;
  total: number;
}

export async function scroll(element: Element | undefined, to: string = "down"): Promise<string> {
  const way = to || "down";
  if (!WAYS.includes(way))
    throw new Refusal("invalid_arguments", "That is no way to scroll.", `Give one of: ${WAYS.join(", ")}.`);
  const across = way === "left" || way === "right";
  const sign = /down|bottom|right/.test(way) ? 1 : -1;
  const boxes = element ? boxesAround(element, across) : mainBoxes(across);
  for (const box of boxes) {
    const before = extentOf(box, across);
    const distance = sign * (/top|bottom/.test(way) ? before.total : Math.round(before.shown * PAGE_SHARE));
    const scripted = !isRoot(box) && !wheel(box, across, distance);
    const native = scrollsNatively(box, across);
    if (native && !scripted) box.scrollBy({ [across ? "left" : "top"]: distance, behavior: "instant" });
    await pause(SCRIPT_MS);
    const after = extentOf(box, across);
    // A box that only cuts its content off is passed over, as by a real wheel.
    if (native || scripted || after.offset > 0 || before.offset > 0) return report(box, before, after, across);
  }
  const subject = element ? "no box around it has" : "the page has no";
  return `Nothing scrolled: ${subject} more ${across ? "to the sides" : "above or below"}.`;
}

function isRoot(box: Element): boolean {
  return box === box.ownerDocument.scrollingElement;
}

function overflowOf(box: Element, across: boolean): string {
  const { documentElement, body } = box.ownerDocument;
  const of = (element: Element): string => getComputedStyle(element)[across ? "overflowX" : "overflowY"];
  // The viewport takes its overflow from the root, or else from the body.
  if (isRoot(box))
    return [documentElement, body ?? documentElement].map(of).find((kind) => kind !== "visible") ?? "auto";
  return box === body && of(documentElement) === "visible" ? "visible" : of(box);
}

function scrollsNatively(box: Element, across: boolean): boolean {
  return /auto|scroll/.test(overflowOf(box, across));
}

/** A script may scroll a box by moving its content, in place of its scroll position. */
function extentOf(box: Element, across: boolean): Extent {
  const [position, shown, total] = across
    ? [box.scrollLeft, box.clientWidth, box.scrollWidth]
    : [box.scrollTop, box.clientHeight, box.scrollHeight];
  // Content that begins at the far end counts backwards from there.
  const { direction, flexDirection } = getComputedStyle(box);
  const backwards = position < 0 || (across ? direction === "rtl" : flexDirection === "column-reverse");
  const offset = backwards ? total - shown + position : position;
  const content = box.firstElementChild?.getBoundingClientRect();
  if (!content || position !== 0 || scrollsNatively(box, across)) return { offset, shown, total };
  const moved = Math.max(0, box.getBoundingClientRect()[across ? "x" : "y"] - content[across ? "x" : "y"]);
  return { offset: moved, shown, total: Math.max(total, across ? content.width : content.height) };
}

function holdsMore(box: Element, across: boolean): boolean {
  const overflow = overflowOf(box, across);
  if (overflow === "visible" || isWithheld(box)) return false;
  const { shown, total } = extentOf(box, across);
  return scrollsNatively(box, across) ? total > shown + 1 : !isRoot(box) && shown >= 40 && total > shown * 1.1;
}

/** The element, what scrolls in its middle (as the body of a table), and then what holds it. */
function boxesAround(element: Element, across: boolean): Element[] {
  const middle = lineageAcrossFrames(hitAt(centreOf(rectOf(element))));
  const inside = middle.slice(0, Math.max(0, middle.indexOf(element))).reverse();
  return [element, ...inside, ...lineageAcrossFrames(element).slice(1)].filter((box) => holdsMore(box, across));
}

/** The page if it scrolls, or else the boxes in view, largest first: an app's pane, or an open dialog. */
function mainBoxes(across: boolean): Element[] {
  const root = document.scrollingElement;
  if (root && holdsMore(root, across)) return [root];
  const hits = GRID.flatMap((x) => GRID.map((y) => hitAt({ x: x * innerWidth, y: y * innerHeight })));
  const area = (box: Element): number => box.clientWidth * box.clientHeight;
  return [...new Set(hits.flatMap(lineageAcrossFrames))]
    .filter((box) => holdsMore(box, across))
    .sort((a, b) => area(b) - area(a));
}

/** Says whether the page let the wheel be. */
function wheel(box: Element, across: boolean, distance: number): boolean {
  const point = centreOf(rectOf(box));
  const around = lineage(hitAt(point));
  const inside = around.slice(0, Math.max(0, around.indexOf(box)));
  // The wheel must not turn a field's value, or another box.
  const taken = (part: Element): boolean =>
    isWithheld(part) || holdsMore(part, across) || matches(part, "input, select, [role=slider], [role=spinbutton]");
  const target = inside[inside.findLastIndex(taken) + 1] ?? box;
  const view = box.ownerDocument.defaultView ?? self;
  return target.dispatchEvent(
    new view.WheelEvent("wheel", { ...eventAt(target, point), [across ? "deltaX" : "deltaY"]: distance }),
  );
}

function report(box: Element, before: Extent, { offset, shown, total }: Extent, across: boolean): string {
  const subject = box === document.scrollingElement ? "The page" : "The box";
  const [back, on] = across ? ["to the left", "to the right"] : ["above", "below"];
  const more = [offset > 1 ? back : "", offset + shown < total - 1 ? on : ""].filter(Boolean);
  const [from, to, all] = [offset, Math.min(offset + shown, total), total].map(Math.round);
  const moved = Math.abs(offset - before.offset) >= 1 ? "now shows" : "did not move, and shows";
  const rest =
    more.length === 2
      ? `more ${back} and ${on}`
      : more.length === 0
        ? "no more"
        : `more ${more[0]}, and none ${more[0] === on ? back : on}`;
  return `${subject} ${moved} pixels ${from} to ${to} of ${all}. There is ${rest}.`;
}
