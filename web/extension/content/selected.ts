// The text that the user has selected, without what a reading would leave out.
import { watchPasswords } from "../../page/dom/passwords";
import { drawnChildren, isField, isOutOfReach } from "../../page/dom/reach";
import { isSecretField } from "./secrecy";

const MAX_LENGTH = 8000;

/** Chrome gives a shadow root a selection of its own. */
type Root = Document & { host?: Element };

export function selected(): string {
  const text = textIn(document.documentElement)
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n\s*/g, "\n")
    .trim();
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH).toWellFormed()}… (cut)` : text;
}

function textIn(node: Node): string {
  if (node.nodeType === Node.TEXT_NODE) return partOf((node as Text).data, ...extentIn(node as Text));
  if (node.nodeType !== Node.ELEMENT_NODE) return "";
  const element = node as HTMLElement;
  const style = getComputedStyle(element);
  if (isOutOfReach(element, style, "shown")) return "";
  if (isField(element)) {
    if ((element.getRootNode() as Root).activeElement !== element || isSecretField(element)) return "";
    return partOf(element.value, element.selectionStart ?? 0, element.selectionEnd ?? 0);
  }
  const text = Array.from(drawnChildren(element, style, "shown"), textIn).join("");
  if (element.localName === "br") return "\n";
  if (/^(inline|contents)/.test(style.display)) return text;
  return text && (style.display === "table-cell" ? `${text} ` : `\n${text}\n`);
}

/** A part of a password would not be known for one, so a text that holds one is taken whole or not at all. */
function partOf(text: string, start: number, end: number): string {
  const safe = start < end ? watchPasswords().hideIn(text) : text;
  if (safe === text) return text.slice(start, end);
  return end - start === text.length ? safe : "[hidden]";
}

function extentIn(text: Text): [start: number, end: number] {
  for (let node: Node | undefined = text; node; node = (node.getRootNode() as Root).host) {
    const selection = (node.getRootNode() as Root).getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
    if (!range || range.collapsed) continue;
    if (!range.intersectsNode(node)) break;
    const { startContainer, startOffset, endContainer, endOffset } = range;
    return [startContainer === text ? startOffset : 0, endContainer === text ? endOffset : text.length];
  }
  return [0, 0];
}
