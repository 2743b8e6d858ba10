// The parts of the screen that belong to an element.
import { isField, matches } from "../reach";
import { centreOf, lineage, type Point, rectFrom } from "./hit";

/** A field and what is drawn for it, such as its chosen value, share a box no taller than this. */
const WIDGET_HEIGHT = 72;
const MAX_RECTS = 12;
const FRACTIONS = [0.5, 0.25, 0.75, 0.04, 0.96];

/** What is drawn for an element: itself, or what stands for one that only a screen reader meets. */
export function surfacesOf(element: Element): Element[] {
  const labels = isField(element) ? [...(element.labels ?? [])] : [];
  if (isDrawn(element)) return [element, ...(matches(element, "[type=checkbox], [type=radio]") ? labels : [])];
  const wrapper = isField(element) ? lineage(element).find(isDrawn) : undefined;
  return [...labels.filter(isDrawn), ...(wrapper && isWidget(wrapper) ? [wrapper] : [])];
}

export function isWidget(box: Element): boolean {
  return box.getBoundingClientRect().height <= WIDGET_HEIGHT && !matches(box, "html, body");
}

function isDrawn(element: Element): boolean {
  const tiny = (box: Element): boolean => {
    const { width, height } = box.getBoundingClientRect();
    const { overflow, display } = getComputedStyle(box);
    return Math.min(width, height) <= 1 && overflow !== "visible" && display !== "contents";
  };
  if (getComputedStyle(element).visibility !== "visible" || rectsOf(element).length === 0) return false;
  // A box clips nothing that is positioned out of it.
  for (const box of lineage(element)) {
    if (tiny(box) && !matches(box, "html, body")) return false;
    const { position, clip, clipPath } = getComputedStyle(box);
    if (/^inset\((50|100)%\)$/.test(clipPath)) return false;
    if (/^(absolute|fixed)$/.test(position)) return !/^rect\(([01]px,? ?){4}\)$/.test(clip);
  }
  return true;
}

function rectsOf(element: Element): DOMRect[] {
  const sizable = (rects: DOMRectList): DOMRect[] => [...rects].filter(({ width, height }) => width > 1 && height > 1);
  const contents = element.ownerDocument.createRange();
  contents.selectNodeContents(element);
  return [...sizable(element.getClientRects()), ...sizable(contents.getClientRects())]
    .slice(0, MAX_RECTS)
    .map((rect) => rectFrom(element.ownerDocument, rect));
}

export function* pointsOf(surface: Element): Generator<Point> {
  const rects = rectsOf(surface).map(({ left, top, right, bottom }) => {
    const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
    return new DOMRect(x, y, Math.min(right, innerWidth) - x, Math.min(bottom, innerHeight) - y);
  });
  const shown = rects.filter(({ width, height }) => width > 0 && height > 0);
  yield* shown.map(centreOf);
  for (const { x, y, width, height } of shown.slice(0, 2)) {
    for (const down of FRACTIONS) for (const across of FRACTIONS) yield { x: x + width * across, y: y + height * down };
  }
}
