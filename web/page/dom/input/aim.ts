// Finds the point where a person would hit an element, or says what is in the way.
import { isField, matches } from "../reach";
import { Refusal } from "../refusal";
import { oneLine } from "../snapshot";
import { closest, commonAncestor, hitAt, isWithheld, lineage, lineageAcrossFrames, type Point, rectOf } from "./hit";
import { obstacle } from "./obstacle";
import { FRAME_MS, pause } from "./pause";
import { isWidget, pointsOf, surfacesOf } from "./surfaces";

const PATIENCE_MS = 700;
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
    if (!element.isConnected) throw gone();
    const surfaces = surfacesOf(element);
    const found = pointOn(element, surfaces) ?? (await scrollTo(element, surfaces, deadline));
    if (found) return found;
    // What covers it may be on its way out.
    if (performance.now() >= deadline) {
      const putBack = keepScroll(element);
      surfaces[0]?.scrollIntoView({ block: "center", behavior: "instant" });
      const refusal = obstacle(surfaces[0]);
      putBack();
      throw refusal;
    }
    // In real time in a hidden tab too, where the page waits for its own timers.
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** Leaves everything where it was if no scrolling brings the element within reach. */
async function scrollTo(element: Element, surfaces: Element[], deadline: number): Promise<Aim | undefined> {
  const putBack = keepScroll(element);
  const row = closest(element, "tr, li, [role=row], [role=listitem]") ?? element;
  const words = row.textContent;
  // A sticky header or footer leaves one of these places free.
  for (const block of ["center", "end", "start"] as const) {
    const inline = block === "center" ? "nearest" : "center";
    (surfaces[0] ?? element).scrollIntoView({ block, inline, behavior: "instant" });
    if (!pointOn(element, surfaces)) continue;
    await holdStill(element, deadline);
    // A virtual list gives its elements to other rows as it scrolls.
    if (!element.isConnected || row.textContent !== words) throw gone();
    const found = pointOn(element, surfaces);
    if (found) return found;
  }
  putBack();
}

function keepScroll(element: Element): () => void {
  const places = lineageAcrossFrames(element).map((box) => ({ box, top: box.scrollTop, left: box.scrollLeft }));
  return () => {
    for (const { box, top, left } of places) {
      if (box.scrollTop !== top || box.scrollLeft !== left) box.scrollTo({ top, left, behavior: "instant" });
    }
  };
}

function gone(): Refusal {
  return new Refusal("conflict", "Nothing was done: the element has changed or gone.", "Read the page again.");
}

async function holdStill(element: Element, deadline: number): Promise<void> {
  const place = (): string => JSON.stringify(rectOf(element));
  for (let last = place(); ; ) {
    await pause(FRAME_MS * 2);
    if (document.hidden) skipTransitions(element.ownerDocument);
    const now = place();
    if (now === last || performance.now() >= deadline) return;
    last = now;
  }
}

/** In a hidden tab an animation stands still while it is watched, and then jumps from under the pointer. */
function skipTransitions(page: Document): void {
  for (const animation of page.getAnimations()) {
    const brief = Number(animation.effect?.getComputedTiming().endTime) <= PATIENCE_MS;
    if (brief && animation.playState === "running" && animation.playbackRate > 0) animation.finish();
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
