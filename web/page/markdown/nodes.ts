// What the converter needs of a DOM, in the terms that the browser's and domino's share.

/** An element whose text is Markdown already. */
export const VERBATIM = "x-verbatim";
/** The attribute of a link that holds its state and ref. */
export const CONTROL = "data-control";

export function all(root: ParentNode, selector: string): Element[] {
  return Array.from(root.querySelectorAll(selector));
}

export function verbatim(document: Document, markdown: string): Element {
  const element = document.createElement(VERBATIM);
  element.textContent = markdown;
  return element;
}

/** Puts an element of another name in this one's place, with the same children. */
export function rename(element: Element, name: string): void {
  const renamed = element.ownerDocument.createElement(name);
  while (element.firstChild) renamed.appendChild(element.firstChild);
  element.replaceWith(renamed);
}
