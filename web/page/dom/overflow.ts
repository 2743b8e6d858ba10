// Which boxes scroll, and whether they hold more than the page has drawn.

type Originals = Map<Element, HTMLElement>;

/** Less than this is rounding, or a shadow. */
const SLACK = 4;
/** Where what is drawn fills less of a box's length than this, the rest is drawn on scrolling. */
const DRAWN_SHARE = 0.7;

/** The ways that a box can be scrolled now. One that hides its overflow may still follow the wheel. */
export function waysOf(box: Element, style: CSSStyleDeclaration, wheeled: boolean): string[] {
  if (style.overflow === "visible" || /^(html|body|input|textarea|select)$/.test(box.localName)) return [];
  const scrolls = (overflow: string): boolean => /auto|scroll/.test(overflow) || (wheeled && overflow === "hidden");
  const ways: Record<string, number> = {};
  if (scrolls(style.overflowY)) {
    const above = box.scrollTop;
    Object.assign(ways, { up: above, down: box.scrollHeight - box.clientHeight - Math.abs(above) });
  }
  if (scrolls(style.overflowX)) {
    const spare = box.scrollWidth - box.clientWidth;
    const left = style.direction === "rtl" ? spare + box.scrollLeft : box.scrollLeft;
    Object.assign(ways, { left, right: spare - left });
  }
  return Object.keys(ways).filter((way) => ways[way] > SLACK);
}

/** Words for the rows that a table or list declares and has not drawn, or "". */
export function declaredRows(element: Element, copy: Element, originals: Originals): string {
  const list = /^(listbox|list|feed)$/.test(element.role ?? "") || element.localName === "ul";
  const first = list && copy.querySelector("[role=option], [role=listitem], li, article");
  const all = Number(first ? originals.get(first)?.ariaSetSize : element.ariaRowCount);
  if (!all) return "";
  const drawn = copy.querySelectorAll(first ? "[role=option], [role=listitem], li, article" : "tr, [role=row]").length;
  if (all < 0) return "(more rows than are shown: scroll for them)";
  return all > drawn ? `(${drawn} of ${all} rows are shown: scroll for more)` : "";
}

/** Words for the rows that a scrolling box keeps room for and has not drawn, or "". */
export function undrawnRows(box: Element, copy: Element, originals: Originals): string {
  if (box.scrollHeight <= box.clientHeight + SLACK) return "";
  let [top, bottom] = [Infinity, -Infinity];
  for (const part of copy.querySelectorAll("*")) {
    const element = originals.get(part) as Element;
    const text = [...part.childNodes].some((child) => child.nodeValue?.trim());
    if (!text && !/^(img|svg|canvas|input|textarea)$/.test(element.localName)) continue;
    const place = Element.prototype.getBoundingClientRect.call(element);
    [top, bottom] = [Math.min(top, place.top), Math.max(bottom, place.bottom)];
  }
  const drawn = bottom - top;
  return drawn > box.clientHeight / 2 && drawn < box.scrollHeight * DRAWN_SHARE
    ? "(more rows than are shown: scroll for them)"
    : "";
}
