// What of one element goes into a snapshot: the tag and attributes that carry meaning, and never a field's value.
import { foreignFrames, isForeignFrame } from "./foreign-frames";
import { isPrivate, matches } from "./reach";

const KEPT_TAGS =
  /^(a|article|aside|b|blockquote|br|button|caption|code|dd|del|details|dialog|dl|dt|em|fieldset|figcaption|figure|footer|form|h[1-6]|header|hr|i|img|input|ins|label|legend|li|main|nav|ol|optgroup|option|output|p|pre|progress|q|rp|rt|ruby|s|section|select|strike|strong|sub|summary|sup|table|tbody|td|textarea|tfoot|th|thead|tr|ul)$/;
const KEPT_ATTRIBUTES =
  /^(role|aria-(label|live|checked|level|colspan|rowspan|hidden)|href|alt|alttext|title|type|placeholder|class|colspan|rowspan|start|reversed|multiple|label|display|linethickness|max)$/;
const MATHML = "http://www.w3.org/1998/Math/MathML";

export class Shells {
  readonly #document: Document;
  #scopes: Map<Node, number> = new Map();

  constructor(document: Document) {
    this.#document = document;
  }

  /** Copies an element without its children. */
  of(element: HTMLElement, style: CSSStyleDeclaration): HTMLElement {
    const drawing = element.localName === "svg" ? labelOfDrawing(element) : "";
    const copy =
      element.namespaceURI === MATHML && /^m[a-z]+$|^(semantics|none)$/.test(element.localName)
        ? (this.#document.createElementNS(MATHML, element.localName) as HTMLElement)
        : this.#document.createElement(drawing && !element.querySelector("text") ? "img" : tagOf(element, style));
    if (drawing) copy.setAttribute(copy.localName === "img" ? "alt" : "title", drawing);
    if (isForeignFrame(element)) copy.append(foreignFrames.noteOn(element));
    if (copy.localName === "input" && (element as HTMLInputElement).checked) copy.setAttribute("checked", "");
    for (const name of Element.prototype.getAttributeNames.call(element)) {
      const scoped = name === "id" || name === "aria-labelledby";
      const caption =
        name === "value" && matches(element, "li, progress, input:is([type=button], [type=submit], [type=reset])");
      if (!scoped && !caption && !KEPT_ATTRIBUTES.test(name)) continue;
      const value = Element.prototype.getAttribute.call(element, name) ?? "";
      copy.setAttribute(name, scoped ? value.replace(/\S+/g, `$&-${this.#scopeOf(element)}`) : value);
    }
    // A done task or an old price is often struck by a style alone.
    if (style.textDecorationLine.includes("line-through")) copy.style.textDecorationLine = "line-through";
    const tex =
      element.localName === "math" && element.querySelector(":scope > semantics > annotation[encoding*=tex i]");
    if (tex && !isPrivate(tex) && !tex.parentElement?.querySelector("[data-tabkeel-private]")) {
      copy.setAttribute("alttext", tex.textContent);
    }
    return copy;
  }

  /** Each shadow root and frame has ids of its own. */
  #scopeOf(element: Element): number {
    const root = Node.prototype.getRootNode.call(element);
    if (!this.#scopes.has(root)) this.#scopes.set(root, this.#scopes.size);
    return this.#scopes.get(root) as number;
  }
}

function tagOf({ localName }: Element, style: CSSStyleDeclaration): string {
  if (KEPT_TAGS.test(localName)) return localName;
  if (localName === "iframe" || !/^(inline|contents)/.test(style.display)) {
    return "div";
  }
  return { super: "sup", sub: "sub" }[style.verticalAlign] ?? "span";
}

function labelOfDrawing(svg: Element): string {
  const title = svg.querySelector(":scope > title");
  return svg.ariaLabel || (title && !isPrivate(title) ? title.textContent.trim() : "");
}
