// What a person would call a control that has no accessible name, and what they see in a combobox.
import { watchPasswords } from "./passwords";
import { markedText, oneLine } from "./plain";
import { isPrivate, matches } from "./reach";

type Originals = Map<Element, HTMLElement>;

const FIELD = "input, select, textarea, [role=combobox], [role=textbox], [role=slider]";
const MAX_LABEL = 80;
/** How far up a field's label or frame may lie, and how many parts of an icon are looked at. */
const NEAR = 6;
const MAX_FRAME_HEIGHT = 120;
/** Words in a class that say how an icon is drawn, and not what it shows. */
const STYLING =
  /^(.{0,2}|.*\d.*|.*icons?|svg|btn|button|root|solid|regular|light|outlined?|filled|small|medium|large|size|inner|wrapper)$/;

/** The words for an icon. Most are hidden from the copy, so this reads the page and checks each part itself. */
export function iconName(element: Element): string {
  const parts = [element, ...Element.prototype.querySelectorAll.call(element, "*")]
    .slice(0, NEAR * 2)
    .filter((part) => !isPrivate(part) && (part.closest("svg") ?? part).checkVisibility(SEEN));
  const sources: ((part: Element) => string | null | undefined)[] = [
    (part) => part.getAttribute("title") || part.ariaLabel,
    (part) => (matches(part, "title, span, i") && !part.firstElementChild ? part.textContent : ""),
    (part) => (part.localName === "use" ? fileWords((part as SVGUseElement).href.baseVal.split("#").at(-1)) : ""),
    (part) => (matches(part, "img, [type=image]") ? fileWords(part.getAttribute("src")) : ""),
    (part) => fileWords(/^url\("(.*?)"/.exec(getComputedStyle(part).backgroundImage)?.[1]),
    (part) => words(part.getAttribute("data-icon")),
    (part) => (part === element ? "" : testWords(part)),
    (part) => (part === element && part.firstElementChild ? "" : classWords(part, true)),
    (part) => testWords(part) || words(part.id),
    (part) => classWords(part, false),
  ];
  for (const source of sources) {
    for (const part of parts) {
      const name = oneLine(source(part) ?? "");
      if (name) return watchPasswords().hideIn(name).slice(0, MAX_LABEL);
    }
  }
  return "";
}

const SEEN: CheckVisibilityOptions = { opacityProperty: true, visibilityProperty: true };

function words(text: string | null | undefined): string {
  const all = (text ?? "").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return all
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => word === "up" || !STYLING.test(word))
    .join(" ");
}

function fileWords(address: string | null | undefined): string {
  if (!address || /^(data|blob):/.test(address)) return "";
  return words(address.split(/[?#]/)[0].split("/").at(-1)?.split(".")[0]);
}

function testWords(part: Element): string {
  return words(part.getAttribute(part.getAttributeNames().find((name) => /^data-(test|qa|action)/.test(name)) ?? ""));
}

/** An icon's class starts with that of its family, as in "x x-trash", or has the word in it. */
function classWords({ classList }: Element, ofIcon: boolean): string {
  const all = [...classList];
  const names = all.map((name) => {
    const family = name.slice(0, Math.max(name.indexOf("-"), 0));
    const related = family && all.some((other) => other !== name && other.startsWith(family));
    if (/icon/i.test(name)) return words(name.replace(/^.*?icon[-_]+/i, ""));
    return related ? words(name.slice(family.length)) : ofIcon ? "" : words(name);
  });
  return names.find(Boolean) ?? "";
}

/** The text beside a field: before it, or for a checkbox after it, and never beyond another control. */
export function textBeside(start: Element, after: boolean, isControl: (copy: Element) => boolean): string {
  const holdsControl = (copy: Element): boolean => {
    for (let part = copy.firstElementChild; part; part = part.nextElementSibling) if (holdsControl(part)) return true;
    return isControl(copy);
  };
  /** It is undefined where a control or a long text comes first. */
  const beside = (from: Node, way: "nextSibling" | "previousSibling"): string | undefined => {
    for (let near = from[way], left = NEAR; near && left > 0; near = near[way], left--) {
      if (near.nodeType === Node.ELEMENT_NODE && holdsControl(near as Element)) return undefined;
      const text = oneLine(markedText(near));
      if (/[\p{L}\p{N}]/u.test(text)) return text.length <= MAX_LABEL ? text.replace(/[\s:：*]+$/, "") : undefined;
    }
    return "";
  };
  let box: Element | null = start;
  for (let up = 0; box && up < NEAR && !box.matches("form, li, tr, dialog, body"); up++, box = box.parentElement) {
    const next = after ? beside(box, "nextSibling") : "";
    const text = next || beside(box, "previousSibling");
    if (text !== "" || next === undefined) return text ?? "";
  }
  return "";
}

/** The box that looks like the field, where a combobox's input is only a caret beside the chosen value. */
export function frameOf(copy: Element, originals: Originals): Element {
  const isDrawn = (part: Element): boolean => {
    const { borderBottomWidth, boxShadow, opacity } = getComputedStyle(originals.get(part) ?? part);
    return opacity !== "0" && (Number.parseFloat(borderBottomWidth) > 0 || boxShadow !== "none");
  };
  let line: Element | undefined;
  let box = isDrawn(copy) ? null : copy.parentElement;
  for (let up = 0; box && up < NEAR; up++, box = box.parentElement) {
    const height = originals.get(box)?.offsetHeight ?? Infinity;
    if (height > MAX_FRAME_HEIGHT || box.querySelector("label") || box.querySelectorAll(FIELD).length > 1) break;
    if (isDrawn(box)) return box;
    if (height < MAX_FRAME_HEIGHT / 3 && box.textContent.trim()) line ??= box;
  }
  return line ?? copy;
}

/** The text in a combobox's frame. Where it is `faint`, it may be only a prompt. */
export function shownIn(frame: Element, originals: Originals): { text: string; faint: boolean } {
  const parts: string[] = [];
  let faint = true;
  const walker = document.createTreeWalker(frame, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode as Text;
    const other = parentElement?.closest("[role=listbox], [role=option], [aria-live], legend");
    if (!parentElement || !/[\p{L}\p{N}]/u.test(data) || (other && frame.contains(other))) continue;
    parts.push(data);
    const { color } = getComputedStyle(originals.get(parentElement) ?? parentElement);
    const [red, green, blue, alpha = 1] = (color.match(/[\d.]+/g) ?? []).map(Number);
    faint &&= alpha < 0.5 || [red, green, blue].every((channel) => channel > 115 && channel < 205);
  }
  return { text: oneLine(parts.join(" ")), faint };
}
