// Selects text as a drag over it does, so that a page's toolbar for a selection appears.
import { quote } from "../outline";
import { drawnChildren, isOutOfReach, matches } from "../reach";
import { Refusal } from "../refusal";
import { closest, type Point, rectFrom } from "./hit";
import { down, moveTo, under, up } from "./mouse";
import { pause } from "./pause";
import { approach } from "./pointer";

export async function selectText(element: Element, text: string): Promise<string> {
  const field = matches(element, "input, textarea") ? (element as HTMLInputElement) : undefined;
  if (field?.selectionStart === null) {
    throw new Refusal("invalid_arguments", "No text can be selected in a field of this type.", "Use page_fill.");
  }
  await (field ? selectInField(field, text) : selectInContent(element, text));
  await pause();
  const selected = field
    ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0)
    : String(element.ownerDocument.getSelection());
  const bare = (words: string): string => words.replace(/\s/g, "").toLowerCase();
  return bare(selected) === bare(text) ? `Selected ${quote(text)}.` : "The page did not keep the selection.";
}

/** Where a text begins and ends. White space is left out of the comparison, since a reading reflows it. */
function locate(content: string, text: string): [number, number] {
  const wanted = text.replace(/\s/g, "");
  const index = wanted ? content.replace(/\s/g, "").indexOf(wanted) : -1;
  if (index < 0) {
    throw new Refusal(
      "invalid_arguments",
      `The element does not hold ${quote(text)}.`,
      "Give its text exactly as it was read.",
    );
  }
  const places = Array.from(content.matchAll(/\S/g), (match) => match.index);
  return [places[index], places[index + wanted.length - 1] + 1];
}

async function selectInField(field: HTMLInputElement, text: string): Promise<void> {
  const [start, end] = locate(field.value, text);
  await down((await approach(field)).hit);
  field.setSelectionRange(start, end);
  await pause();
  await up();
}

function textsOf(node: Node): Text[] {
  if (node.nodeType === Node.TEXT_NODE) return [node as Text];
  if (node.nodeType !== Node.ELEMENT_NODE || matches(node as Element, "iframe, frame")) return [];
  const style = getComputedStyle(node as Element);
  return isOutOfReach(node as Element, style, "shown")
    ? []
    : [...drawnChildren(node as Element, style, "shown")].flatMap(textsOf);
}

function rangeOf(element: Element, text: string): Range {
  const texts = textsOf(element);
  const [start, end] = locate(texts.map(({ data }) => data).join(""), text);
  const range = element.ownerDocument.createRange();
  let passed = 0;
  for (const node of texts) {
    if (start >= passed && start < passed + node.length) range.setStart(node, start - passed);
    if (end > passed && end <= passed + node.length) range.setEnd(node, end - passed);
    passed += node.length;
  }
  if ([...element.querySelectorAll("[data-tabkeel-private]")].some((part) => range.intersectsNode(part))) {
    throw new Refusal("denied", "The selection would take in private content.", "Select the text on one side of it.");
  }
  return range;
}

async function selectInContent(element: Element, text: string): Promise<void> {
  const { startContainer } = rangeOf(element, text);
  await approach(startContainer.parentElement ?? element);
  const rects = [...rangeOf(element, text).getClientRects()].map((rect) => rectFrom(element.ownerDocument, rect));
  const [first, last] = [rects[0], rects.at(-1)];
  const edge = (rect: DOMRect, x: number): Point => ({ x, y: rect.y + rect.height / 2 });
  if (first) await moveTo(edge(first, first.left + 1));
  const hit = under();
  // A press on a link or a button would be a click on it.
  const pressed = hit && element.contains(hit) && !closest(hit, "a[href], button, label, summary, input");
  if (pressed) await down(hit);
  try {
    await pause();
    if (pressed && last) await moveTo(edge(last, last.right - 1));
    // An editor may have redrawn its text when it got the focus.
    const range = rangeOf(element, text);
    if (!pressed) closest(element, "[contenteditable]")?.focus({ preventScroll: true });
    element.ownerDocument
      .getSelection()
      ?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
    await pause();
  } finally {
    await up();
  }
}
