// Where Tab leads.
import { tabbable } from "tabbable";
import { isPrivate, matches } from "../../reach";
import { lineageAcrossFrames } from "../hit";

/** The next stop in either direction. Past the end it starts again, since the browser's own bar is out of reach. */
export function nextStop(from: HTMLElement, backwards: boolean): HTMLElement | undefined {
  const stops = stopsIn(document, from);
  if (backwards) stops.reverse();
  const index = stops.indexOf(from);
  if (index >= 0) return stops[(index + 1) % stops.length];
  if (from === document.body) return stops[0];
  const side = backwards ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  return stops.find((stop) => lies(side, from, stop)) ?? stops[0];
}

function stopsIn(page: Document, from: HTMLElement): HTMLElement[] {
  const modal = lineageAcrossFrames(from).find((box) => box.ownerDocument === page && matches(box, "dialog:modal"));
  const scope = modal ?? [...page.querySelectorAll("dialog:modal")].at(-1) ?? page.documentElement;
  const stops = tabbable(scope, { getShadowRoot: true }) as HTMLElement[];
  // The library knows nothing of frames, so each goes before the first stop that follows it.
  for (const frame of scope.querySelectorAll<HTMLElement>("iframe:not([tabindex], [inert], [inert] *)")) {
    if (!frame.checkVisibility() || stops.includes(frame)) continue;
    const next = stops.findIndex((stop) => stop.tabIndex <= 0 && lies(Node.DOCUMENT_POSITION_FOLLOWING, frame, stop));
    stops.splice(next < 0 ? stops.length : next, 0, frame);
  }
  return stops.flatMap((stop) => {
    if (isPrivate(stop) || (stop !== from && inOneGroup(stop, from))) return [];
    if (stop.localName !== "iframe") return stop;
    const inner = (stop as HTMLIFrameElement).contentDocument;
    return inner ? stopsIn(inner, from) : [];
  });
}

/** Radios of one name are one stop. */
export function inOneGroup(one: Element, other: Element): boolean {
  const [a, b] = [one, other] as HTMLInputElement[];
  const named = a.type === "radio" && b.type === "radio" && a.name !== "" && a.name === b.name;
  return named && a.form === b.form && a.getRootNode() === b.getRootNode();
}

/** Compares two elements in the innermost tree that they share. */
function lies(side: number, from: Element, stop: Element): boolean {
  for (const outer of lineageAcrossFrames(from)) {
    const other = lineageAcrossFrames(stop).find((box) => box.getRootNode() === outer.getRootNode());
    if (other) return (outer.compareDocumentPosition(other) & side) !== 0;
  }
  return false;
}
