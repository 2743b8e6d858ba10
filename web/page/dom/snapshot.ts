// A flat copy of what may be seen. Names, outlines and Markdown are all made from the copy,
// so no label or ARIA reference can lead to anything that was left out of it.
import { computeAccessibleName, getRole } from "dom-accessibility-api";
import { type Passwords, watchPasswords } from "./passwords";
import { drawnChildren, type Extent, isField, isOutOfReach, isSecret, matches } from "./reach";
import { Shells } from "./shells";

export const MAX_ELEMENTS = 50_000;

const OPERABLE =
  /^(button|checkbox|combobox|link|listbox|menuitem.*|option|radio|searchbox|slider|spinbutton|switch|tab|textbox|treeitem)$/;

/** Something that can be clicked or filled. */
export interface Control {
  element: HTMLElement;
  copy: HTMLElement;
  role: string;
  name: string;
  secret: boolean;
  /** The last heading before it. */
  heading: string;
}

export function oneLine(text: string | null): string {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

/** The text of a node, with a gap between its parts. */
export function spacedText(node: Node): string {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const parts: string[] = [];
  while (walker.nextNode()) parts.push((walker.currentNode as Text).data);
  return oneLine(parts.join(" "));
}

export class Snapshot {
  /** The copy's document has no window, so it loads nothing and runs nothing. */
  readonly document: Document = document.implementation.createHTMLDocument("");
  readonly originals: Map<Element, HTMLElement> = new Map();
  /** The open modal dialog if there is one, since nothing behind it can be used. */
  root: HTMLElement = this.document.body;
  cut: boolean = false;
  busy: boolean = false;
  #found: Pick<Control, "element" | "copy" | "heading">[] = [];
  #labels: Map<Element | null, Element[]> = new Map();
  readonly #shells: Shells = new Shells(this.document);
  #heading: string = "";
  readonly #extent: Extent;
  readonly #passwords: Passwords = watchPasswords();

  constructor(page: Document, extent: Extent = "shown") {
    this.#extent = extent;
    // The library for names insists on a window, though it is given all that it would take from one.
    Object.defineProperty(this.document, "defaultView", { value: page.defaultView });
    this.#copy(page.documentElement, this.document.body, false);
  }

  /** Equal for two snapshots of a page that has not changed. */
  state(): string {
    const values = this.#found.map(({ element }) => (isField(element) ? [element.value, element.checked] : 0));
    return JSON.stringify([this.root.textContent, values]);
  }

  nameOf(copy: Element): string {
    const name = computeAccessibleName(copy, {
      hidden: true,
      computedStyleSupportsPseudoElements: false,
      getComputedStyle: (element) => getComputedStyle(this.originals.get(element) ?? element),
    });
    return oneLine(name);
  }

  /** The controls by their copies, in the page's order. */
  controls(): Map<Element, Control> {
    const controls: Map<Element, Control> = new Map();
    for (const found of this.#found) {
      const { element, copy } = found;
      if (!this.root.contains(copy)) continue;
      // The browser would search the whole document for each field's labels.
      Object.defineProperty(copy, "labels", { value: this.#labels.get(element) ?? [], configurable: true });
      const role = roleOf(element, copy);
      const fallback = copy.getAttribute("placeholder") ?? (OPERABLE.test(role) ? "" : spacedText(copy));
      const name = this.nameOf(copy) || oneLine(fallback);
      controls.set(copy, { ...found, role, name, secret: isSecret(element, name) });
    }
    return controls;
  }

  #copy(node: Node, parent: HTMLElement, inClickable: boolean): void {
    if (node.nodeType === Node.TEXT_NODE) {
      // A show button may put the password into plain text.
      parent.append(this.#passwords.hideIn((node as Text).data));
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    const element = node as HTMLElement;
    const style = getComputedStyle(element);
    if (isOutOfReach(element, style, this.#extent)) return;
    this.cut ||= this.originals.size >= MAX_ELEMENTS;
    if (this.cut) return;

    const copy = parent.appendChild(this.#shells.of(element, style));
    this.originals.set(copy, element);
    this.busy ||= element.ariaBusy === "true";
    if (element.ownerDocument === document && matches(element, "dialog:modal")) this.root = copy;
    if (element.localName === "label") {
      parent.append(" ");
      const { control } = element as HTMLLabelElement;
      if (control) this.#labels.set(control, [...(this.#labels.get(control) ?? []), copy]);
    }
    // A script's listeners cannot be seen, but the pointer that announces them can.
    const pointer = style.cursor === "pointer";
    const clickable = !inClickable && (pointer || element.hasAttribute("onclick")) && !standsForField(element);
    const operable = clickable || isOperable(element, copy);
    if (operable && !matches(element, "select *")) this.#found.push({ element, copy, heading: this.#heading });
    for (const child of drawnChildren(element, style, this.#extent)) this.#copy(child, copy, pointer);
    if (copy.matches("h1, h2, h3, h4, h5, h6, [role=heading]") && !element.isContentEditable)
      this.#heading = oneLine(copy.textContent);
  }
}

/** A label needs no ref of its own while its field has one. */
function standsForField(element: Element): boolean {
  return element.localName === "label" && Boolean((element as HTMLLabelElement).control?.checkVisibility());
}

export function isEditor(element: HTMLElement): boolean {
  return element.isContentEditable && !element.parentElement?.isContentEditable;
}

function isOperable(element: HTMLElement, copy: Element): boolean {
  if (matches(element, "a[href], button, input, select, textarea, summary") || isEditor(element)) return true;
  return copy.hasAttribute("role") && OPERABLE.test(getRole(copy) ?? "");
}

function roleOf(element: HTMLElement, copy: Element): string {
  if (isEditor(element)) return "textbox";
  return getRole(copy) ?? (isField(element) ? "textbox" : "clickable");
}
