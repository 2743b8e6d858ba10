// What the converter needs of a DOM, in the terms that the browser's and domino's share.

/** An element whose text is Markdown already. */
export const VERBATIM = "x-verbatim";
/** The attribute of a link that holds its state and ref. */
export const CONTROL = "data-control";

/** Domino would sort the matches of a list of selectors, which makes later edits among them slow. */
export function all(root: ParentNode, selector: string): Element[] {
  const [first, ...others] = selector
    .split(", ")
    .map((one) => Array.from(root.querySelectorAll(one)))
    .filter((found) => found.length > 0);
  if (others.length === 0) return first ?? [];
  const found = new Set([first, ...others].flat());
  return Array.from(root.querySelectorAll("*")).filter((element) => found.has(element));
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
