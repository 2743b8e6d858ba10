// What lies under the pointer, through shadow roots and frames of this origin.
import { isPrivate, matches } from "../reach";

export const PANEL = "tabkeel-agent";

/** In the viewport of the document that this module serves. */
export interface Point {
  x: number;
  y: number;
}

/** The element that is drawn around this one, in its own document. */
export function parentOf(element: Element): Element | undefined {
  // A form's fields hide its members of the same name.
  const parent = element.assignedSlot ?? Reflect.get(Node.prototype, "parentNode", element);
  return parent?.nodeType === Node.ELEMENT_NODE ? (parent as Element) : (parent as ShadowRoot | null)?.host;
}

/** An element and all that is drawn around it in its document, innermost first. */
export function lineage(element: Element | undefined): Element[] {
  const all: Element[] = [];
  for (let at = element; at; at = parentOf(at)) all.push(at);
  return all;
}

/** As `lineage`, and on through the frames around it. */
export function lineageAcrossFrames(element: Element | undefined): Element[] {
  return element ? [...lineage(element), ...lineageAcrossFrames(frameOf(element.ownerDocument))] : [];
}

/** Whether an element is private, or in a frame that is. */
export function isWithheld(element: Element): boolean {
  const frame = frameOf(element.ownerDocument);
  return isPrivate(element) || (frame !== undefined && isWithheld(frame));
}

export function closest(element: Element, selector: string): HTMLElement | undefined {
  return lineage(element).find((box) => matches(box, selector)) as HTMLElement | undefined;
}

export function commonAncestor(one: Element, other: Element): Element | undefined {
  const around = new Set(lineage(other));
  return lineage(one).find((box) => around.has(box));
}

function frameOf(page: Document): Element | undefined {
  return page === document ? undefined : (page.defaultView?.frameElement ?? undefined);
}

/** Where a document's viewport begins, and how much the frames around it are scaled. */
function viewportOf(page: Document): Point & { scale: number } {
  const frame = frameOf(page) as HTMLElement | undefined;
  if (!frame) return { x: 0, y: 0, scale: 1 };
  const { x, y, width } = rectOf(frame);
  const scale = width / frame.offsetWidth || 1;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: x + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: y + (frame.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}

export function pointIn(page: Document, point: Point): Point {
  const { x, y, scale } = viewportOf(page);
  return { x: (point.x - x) / scale, y: (point.y - y) / scale };
}

/** A rectangle of a frame's viewport, in the outermost one. */
export function rectFrom(page: Document, rect: DOMRect): DOMRect {
  const { x, y, scale } = viewportOf(page);
  return new DOMRect(x + rect.x * scale, y + rect.y * scale, rect.width * scale, rect.height * scale);
}

export function rectOf(element: Element): DOMRect {
  return rectFrom(element.ownerDocument, element.getBoundingClientRect());
}

export function centreOf({ x, y, width, height }: DOMRect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** The topmost element at a point. The panel is looked through, as the user could move it away. */
export function hitAt(point: Point, page: Document = document): Element | undefined {
  const { x, y } = pointIn(page, point);
  let hit = page.elementsFromPoint(x, y).find((element) => !closest(element, PANEL));
  while (hit?.shadowRoot) {
    const root = hit.shadowRoot;
    const inner = root.elementsFromPoint(x, y).find((found) => found.getRootNode() === root && !closest(found, PANEL));
    if (!inner) break;
    hit = inner;
  }
  const framed = hit && matches(hit, "iframe, frame") && (hit as HTMLIFrameElement).contentDocument;
  return (framed && hitAt(point, framed)) || hit;
}
