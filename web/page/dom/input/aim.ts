// Finds the point where a person would hit an element, or says what is in the way.
import { quote } from "../outline";
import { isField, matches } from "../reach";
import { Refusal } from "../refusal";
import { oneLine, Snapshot, spacedText } from "../snapshot";
import { centreOf, commonAncestor, hitAt, isWithheld, lineage, type Point, rectFrom, rectOf } from "./hit";
import { FRAME_MS, pause } from "./pause";

const PATIENCE_MS = 700;
/** A field and what is drawn for it, such as its chosen value, share a box no taller than this. */
const WIDGET_HEIGHT = 72;
const MAX_RECTS = 12;
const FRACTIONS = [0.5, 0.25, 0.75, 0.04, 0.96];
const DIALOG = "dialog[open], [role=dialog], [role=alertdialog]";
const CONTROL =
  "a[href], button, input, select, textarea, summary, iframe, [role=button], [role=link], [role=checkbox], [role=switch], [role=menuitem], [role=option], [role=treeitem]";

export interface Aim extends Point {
  /** Whether an element under the pointer is the target, or stands for it. */
  accepts(hit: Element | undefined): boolean;
  /** Whether the point is on another control inside the target, which leaves no other. */
  nested: boolean;
}

/** Scrolls only if it must, since scrolling closes many a menu. */
export async function aim(element: Element): Promise<Aim> {
  if (isWithheld(element)) throw new Refusal("denied", "Only the user can use this.", "Ask the user to do it.");
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    await holdStill(element, deadline);
    if (!element.isConnected) {
      throw new Refusal("conflict", "Nothing was done: the element has left the page.", "Read the page again.");
    }
    const surfaces = surfacesOf(element);
    const found = pointOn(element, surfaces);
    if (found) return found;
    // A sticky header or footer leaves one of these places free.
    for (const block of ["center", "end", "start"] as const) {
      (surfaces[0] ?? element).scrollIntoView({
        block,
        inline: block === "center" ? "nearest" : "center",
        behavior: "instant",
      });
      if (!pointOn(element, surfaces)) continue;
      await holdStill(element, deadline);
      const scrolled = element.isConnected && pointOn(element, surfaces);
      if (scrolled) return scrolled;
    }
    // What covers it may be on its way out.
    if (performance.now() >= deadline || document.hidden) throw obstacle(surfaces[0]);
    await pause(100);
  }
}

async function holdStill(element: Element, deadline: number): Promise<void> {
  const place = (): string => JSON.stringify(rectOf(element));
  for (let last = place(); ; ) {
    await pause(FRAME_MS * 2);
    const now = place();
    if (now === last || performance.now() >= deadline) return;
    last = now;
  }
}

/** What is drawn for an element: itself, or what stands for one that only a screen reader meets. */
function surfacesOf(element: Element): Element[] {
  const labels = isField(element) ? [...(element.labels ?? [])] : [];
  if (isDrawn(element)) return [element, ...(matches(element, "[type=checkbox], [type=radio]") ? labels : [])];
  const wrapper = isField(element) ? lineage(element).find(isDrawn) : undefined;
  return [...labels.filter(isDrawn), ...(wrapper && isWidget(wrapper) ? [wrapper] : []), ...twinOf(element)];
}

function isWidget(box: Element): boolean {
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
    const { position, clip } = getComputedStyle(box);
    if (/^(absolute|fixed)$/.test(position)) return !/^rect\(([01]px,? ?){4}\)$/.test(clip);
  }
  return true;
}

/** A virtual list keeps unseen options for screen readers, beside the rows that it draws. */
function twinOf(element: Element): Element[] {
  const list = matches(element, "[role=option]") ? element.closest("[role=listbox]")?.parentElement : undefined;
  const name = oneLine(element.ariaLabel ?? element.textContent);
  const twins = [...(list?.querySelectorAll("*") ?? [])].filter(
    (box) => box.childElementCount === 0 && oneLine(box.textContent) === name && isDrawn(box),
  );
  return name && twins.length === 1 ? twins : [];
}

function rectsOf(element: Element): DOMRect[] {
  const sizable = (rects: DOMRectList): DOMRect[] => [...rects].filter(({ width, height }) => width > 1 && height > 1);
  const contents = element.ownerDocument.createRange();
  contents.selectNodeContents(element);
  return [...sizable(element.getClientRects()), ...sizable(contents.getClientRects())]
    .slice(0, MAX_RECTS)
    .map((rect) => rectFrom(element.ownerDocument, rect));
}

function* pointsOf(surface: Element): Generator<Point> {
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

function pointOn(element: Element, surfaces: Element[]): Aim | undefined {
  const accepts = (hit: Element | undefined): boolean =>
    hit !== undefined &&
    !isWithheld(hit) &&
    (lineage(hit).some((box) => surfaces.includes(box)) || decorates(hit, element));
  const words = oneLine(element.textContent);
  // A tab or a menu item is often a box around the link that does the work, and a person aims at its words.
  const worker = [...element.querySelectorAll("a, button")].find(
    (inner) => words && oneLine(inner.textContent) === words,
  );
  let nested: Aim | undefined;
  for (const surface of worker ? [worker, ...surfaces] : surfaces) {
    for (const point of pointsOf(surface)) {
      const hit = hitAt(point);
      if (!hit || !accepts(hit)) continue;
      const around = lineage(hit);
      const inner = around.slice(
        0,
        Math.max(
          0,
          around.findIndex((box) => surfaces.includes(box)),
        ),
      );
      const other = inner.find((box) => box !== element && box !== worker && matches(box, CONTROL));
      if (!other || other.getRootNode() === element.shadowRoot) return { ...point, accepts, nested: false };
      // Never for a hidden field: a link in its label, or the next field in its box, does something else.
      if (surface === element && !matches(other, "iframe")) nested ??= { ...point, accepts, nested: true };
    }
  }
  return nested;
}

/** Whether something is drawn over a field as a part of it, such as its label, its placeholder or its value. */
function decorates(hit: Element, field: Element): boolean {
  if (!isField(field) || /^(button|submit|reset|image)$/.test(field.type)) return false;
  const box = commonAncestor(hit, field);
  if (!box || !isWidget(box)) return false;
  const around = lineage(hit);
  if (around.some((label) => (label as HTMLLabelElement).control === field)) return true;
  const foreign = (part: Element): boolean => matches(part, CONTROL) || getComputedStyle(part).position === "fixed";
  return box !== hit && !around.slice(0, around.indexOf(box)).some(foreign);
}

function obstacle(surface: Element | undefined): Refusal {
  const refuse = (why: string, hint: string): Refusal => new Refusal("conflict", `Nothing was done: ${why}.`, hint);
  const [point] = surface ? pointsOf(surface) : [];
  const hit = point && hitAt(point);
  if (!surface || !hit) return refuse("the element is not on the screen", "Open or hover over what holds it first.");
  if (!lineage(surface).includes(hit)) {
    return refuse(`the element is covered by ${nameOfCover(hit)}`, "Close that first, or press Escape.");
  }
  return getComputedStyle(surface).pointerEvents === "none"
    ? refuse("the element takes no pointer events", "It may be disabled, or behind an open dialog or menu.")
    : refuse("the element is cut off or inert", "Open what holds it first, or close what is open.");
}

function nameOfCover(hit: Element): string {
  if (isWithheld(hit)) return "private content";
  const layer = lineage(hit).find((box) => matches(box, `${DIALOG}, [role=menu], [role=listbox], [role=tooltip]`));
  // A backdrop lies around its dialog, or beside it.
  const beside = [...(hit.parentElement ?? hit).querySelectorAll(DIALOG)].find((dialog) => dialog.checkVisibility());
  const cover = layer ?? beside ?? hit;
  const kind = matches(cover, DIALOG) ? "a dialog" : layer ? `a ${layer.role}` : `a <${cover.localName}>`;
  const words = isWithheld(cover) ? "" : shownText(cover).slice(0, 80);
  return words ? `${kind} that says ${quote(words)}` : kind;
}

/** Taken from a snapshot, which leaves out what is private or secret. */
function shownText(element: Element): string {
  const [copy] = [...new Snapshot(document).originals].find(([, original]) => original === element) ?? [];
  return copy ? spacedText(copy) : "";
}
