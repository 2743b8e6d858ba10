// What a modal covers. The order of painting decides, since a hit test knows nothing of what is scrolled away.
import { matches, parentOf } from "./reach";

/** Between a negative z-index and what is positioned. */
const IN_FLOW = -0.5;
const TOP_LAYER = Number.MAX_SAFE_INTEGER;
const NEARLY_ALL = 0.95;

interface Level {
  element: Element;
  z: number;
}

/** Whether an element says that it is modal, or takes every click in the window. */
export function isCover(element: Element, style: CSSStyleDeclaration): boolean {
  const { position } = style;
  const declared = element.ariaModal === "true" || (element.localName === "dialog" && matches(element, ":modal"));
  if (!declared && position !== "fixed" && position !== "absolute") return false;
  if (element.ownerDocument !== document || style.visibility !== "visible" || style.opacity === "0") return false;
  const { left, top, right, bottom } = Element.prototype.getBoundingClientRect.call(element);
  const across = Math.min(right, innerWidth) - Math.max(left, 0);
  const down = Math.min(bottom, innerHeight) - Math.max(top, 0);
  // A closed drawer may wait beside the window.
  if (declared) return matches(element, ":modal") || (across > 0 && (down > 0 || position !== "fixed"));
  if (across < innerWidth * NEARLY_ALL || down < innerHeight * NEARLY_ALL) return false;
  if (position === "absolute" && bottom - top < document.documentElement.scrollHeight * NEARLY_ALL) return false;
  const hit = (Node.prototype.getRootNode.call(element) as Document).elementsFromPoint(innerWidth / 2, innerHeight / 2);
  return hit.includes(element) && levelsOf(element).every(({ z }) => z >= 0);
}

export function topmost(covers: Element[]): Element {
  // The top layer is in the order of opening, which only the focus tells.
  const native = covers.filter((cover) => matches(cover, ":modal"));
  return (
    native.findLast((cover) => matches(cover, ":focus-within")) ??
    native.at(-1) ??
    covers.reduce((top, cover) => (isAbove(levelsOf(cover), levelsOf(top)) ? cover : top))
  );
}

/** Takes out of the copy all that lies beneath the cover, and says whether that was anything to see. */
export function removeCovered(body: Element, cover: Element, originals: Map<Element, HTMLElement>): boolean {
  const levels = levelsOf(cover);
  const around: Set<Element> = new Set();
  for (let box = parentOf(cover); box; box = parentOf(box)) around.add(box);
  const native = matches(cover, ":modal");
  const declared = cover.ariaModal === "true";
  const liesAbove = (element: Element): boolean => {
    if (native || around.has(element)) return false;
    const style = getComputedStyle(element);
    // A dialog with no backdrop may itself be in the flow, where only a popup counts as above it.
    const lifted = declared ? /fixed|absolute/.test(style.position) : style.position !== "static" || stacks(style);
    return lifted && isAbove(levelsOf(element), levels);
  };
  let removed = false;
  const keeps = (node: Node): boolean => {
    const element = originals.get(node as Element);
    if (element && (element === cover || liesAbove(element))) return true;
    removed ||= element ? /^(input|textarea|img|button)$/.test(element.localName) : Boolean(node.nodeValue?.trim());
    // A frame has an order of its own.
    if (element?.localName === "iframe") return false;
    for (const child of [...node.childNodes]) if (!keeps(child)) child.remove();
    return node.hasChildNodes();
  };
  keeps(body);
  return removed;
}

function stacks({ position, zIndex, transform, opacity, isolation }: CSSStyleDeclaration): boolean {
  return (
    /fixed|sticky/.test(position) ||
    zIndex !== "auto" ||
    transform !== "none" ||
    opacity !== "1" ||
    isolation === "isolate"
  );
}

/** The stacking contexts that an element is painted in, from the outermost. */
function levelsOf(start: Element): Level[] {
  const levels: Level[] = [];
  for (let element: Element | undefined = start; element; element = parentOf(element)) {
    if (matches(element, ":modal, :popover-open")) return [{ element, z: TOP_LAYER }, ...levels];
    const style = getComputedStyle(element);
    if (stacks(style) || (levels.length === 0 && style.position !== "static")) {
      levels.unshift({ element, z: Number(style.zIndex) || 0 });
    }
  }
  return levels;
}

function isAbove(one: Level[], other: Level[]): boolean {
  let depth = 0;
  while (one[depth] && one[depth].element === other[depth]?.element) depth++;
  const [a, b] = [one[depth], other[depth]];
  if (!a || !b || a.z !== b.z) return (a?.z ?? IN_FLOW) > (b?.z ?? IN_FLOW);
  return follows(a.element, b.element);
}

/** As `compareDocumentPosition`, but through shadow roots. */
function follows(one: Element, other: Element): boolean {
  const pathOf = (element: Element | undefined): Element[] => (element ? [...pathOf(parentOf(element)), element] : []);
  const [a, b] = [pathOf(one), pathOf(other)];
  const fork = a.findIndex((element, depth) => element !== b[depth]);
  if (fork < 0 || !b[fork]) return fork >= 0;
  return Boolean(Node.prototype.compareDocumentPosition.call(b[fork], a[fork]) & Node.DOCUMENT_POSITION_FOLLOWING);
}
