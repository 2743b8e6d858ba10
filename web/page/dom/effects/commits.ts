// Foresees from the markup whether an action sends a form or leaves the page.
import { parseStroke } from "../input/keys/stroke";
import { matches } from "../reach";
import type { Commit } from "./news";

const SUBMITTER = "button, input:is([type=submit], [type=image])";
const LINK = "a[href], area[href]";

export function isLink(node: EventTarget): node is HTMLAnchorElement {
  return (node as Node).nodeType === Node.ELEMENT_NODE && matches(node as Element, LINK);
}

/** The closest match among an element and what is drawn around it. */
function around(element: Element | undefined, selector: string): Element | undefined {
  if (!element || matches(element, selector)) return element;
  return around(element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot)?.host, selector);
}

export function addressOf(link: Element): URL | null {
  return URL.parse(link.getAttribute("href") ?? "", link.baseURI);
}

export function linkAround(element: Element): Element | undefined {
  return around(element, LINK);
}

export function opensWindow(link: Element): boolean {
  const page = link.ownerDocument;
  const target = link.getAttribute("target") ?? page.querySelector("base[target]")?.getAttribute("target") ?? "";
  return !/^(_self|_top|_parent|)$/i.test(target) && !page.querySelector(`iframe[name="${CSS.escape(target)}"]`);
}

export function leaves(link: Element): boolean {
  const url = addressOf(link);
  if (!url || url.protocol === "javascript:") return false;
  // A browser downloads only from the page's own origin, and goes to any other.
  if (link.hasAttribute("download") && (url.origin === origin || url.protocol === "data:")) return false;
  const [address, fragment] = url.href.split("#");
  return opensWindow(link) || fragment === undefined || address !== link.ownerDocument.URL.split("#")[0];
}

function submits(element: Element | null | undefined): boolean {
  const { form, type } = (element ?? {}) as Partial<HTMLButtonElement>;
  return Boolean(form) && /^(submit|image)$/.test(type ?? "");
}

export function commitOfClick(element: Element): Commit | undefined {
  const label = around(element, "label") as HTMLLabelElement | undefined;
  if (submits(around(element, SUBMITTER)) || submits(label?.control)) return "submit";
  const link = linkAround(element);
  return link && leaves(link) ? "leave" : undefined;
}

export function commitOfKey(spelling: string, element: Element): Commit | undefined {
  const { key } = parseStroke(spelling);
  if (key === " ") return submits(element) ? "submit" : undefined;
  if (key !== "Enter") return undefined;
  const typed = matches(element, "input:not([type=button], [type=reset], [type=file], [type=color])");
  return typed && (element as HTMLInputElement).form ? "submit" : commitOfClick(element);
}
