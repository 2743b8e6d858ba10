// MathML as TeX, and raised and lowered text as it is typed.
import { oneLine } from "../dom/snapshot";
import { all, verbatim } from "./nodes";

const TEX = /^(application\/x-)?(la)?tex$/i;

export function writeFormulas(root: Element): void {
  for (const math of all(root, "math").filter((each) => !each.parentElement?.closest("math"))) {
    const source = all(math, "annotation").find((note) => TEX.test(note.getAttribute("encoding") ?? ""));
    const tex = oneLine(source?.textContent ?? "") || oneLine(math.getAttribute("alttext")) || oneLine(texOf(math));
    removeDrawing(math);
    const fence = math.getAttribute("display") === "block" ? "$$" : "$";
    math.replaceWith(verbatim(math.ownerDocument, tex && fence + tex + fence));
  }
}

/** A typesetter pairs the MathML with a drawing of it, which it hides from screen readers. */
function removeDrawing(math: Element): void {
  const beside = (box: Element): Node[] =>
    [box.previousSibling, box.nextSibling]
      .map((node, after) => (isSpace(node) ? (after ? node?.nextSibling : node?.previousSibling) : node))
      .filter((node) => node !== null && node !== undefined);
  let box = math;
  while (beside(box).length === 0 && box.parentElement) box = box.parentElement;
  const [other, third] = beside(box) as Element[];
  if (third || other?.nodeType !== math.ELEMENT_NODE || beside(other).length > 1) return;
  if (other.getAttribute("aria-hidden") === "true") other.remove();
}

function isSpace(node: Node | null): boolean {
  return node?.nodeName === "#text" && !node.textContent?.trim();
}

function texOf(element: Element): string {
  if (/^(annotation|annotation-xml|mphantom)$/.test(element.localName)) return "";
  // Some operators, such as the one between a function and its argument, are not drawn.
  const parts = Array.from(element.childNodes, (child) =>
    child.nodeType === child.ELEMENT_NODE
      ? texOf(child as Element)
      : oneLine(child.textContent).replace(/[\u2061-\u2064]/g, " ") || undefined,
  ).filter((part) => part !== undefined);
  const [first = "", second = "", third = ""] = parts;
  const base = /^[\p{L}\d.]*$|^.$|^\(.*\)$/u.test(first) ? first : `{${first}}`;
  const group = (part: string): string => (part.length === 1 ? part : `{${part}}`);
  switch (element.localName) {
    case "msup":
    case "mover":
      return `${base}^${group(second)}`;
    case "msub":
    case "munder":
      return `${base}_${group(second)}`;
    case "msubsup":
    case "munderover":
      return `${base}_${group(second)}^${group(third)}`;
    case "mfrac":
      return `\\${/^0[a-z]*$/.test(element.getAttribute("linethickness") ?? "") ? "binom" : "frac"}{${first}}{${second}}`;
    case "msqrt":
      return `\\sqrt{${parts.join("")}}`;
    case "mroot":
      return `\\sqrt[${second}]{${first}}`;
    case "mfenced":
      return `${element.getAttribute("open") ?? "("}${parts.join(",")}${element.getAttribute("close") ?? ")"}`;
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "semantics":
      return first;
    case "mtr":
      return parts.join(" & ");
    case "mtext":
    case "mspace":
      return ` ${parts.join("")} `;
    default:
      return parts.join("");
  }
}

/** `10^6`, `H_2O`, and brackets wherever the end would be in doubt. `next` is the text that follows. */
export function script(sign: "^" | "_", text: string, next: string): string {
  if (/^[®™©℠†‡°]*$/.test(text)) return text;
  const number = /^[-+−]?\d+$/.test(text) && !/^\d/.test(next);
  const word = /^(\p{L}+|.|\\.)$/u.test(text) && !/^[\p{L}\d]/u.test(next);
  const bracketed = /^\\?\[.*[\])]$/.test(text);
  return sign + (number || word || bracketed ? text : `(${text})`);
}
