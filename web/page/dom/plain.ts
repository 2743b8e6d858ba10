// The text of a part of the copy, as plain text.

const MARKS: Record<string, (text: string) => string> = {
  sup: (text) => `^${grouped(text)}`,
  sub: (text) => `_${grouped(text)}`,
  del: struck,
  s: struck,
  strike: struck,
  msqrt: (text) => `√${grouped(text)}`,
};
/** What stands between the parts of a formula. */
const JOINTS: Record<string, string[]> = {
  msup: ["^"],
  msub: ["_"],
  msubsup: ["_", "^"],
  munder: ["_"],
  mover: ["^"],
  munderover: ["_", "^"],
  mfrac: ["/"],
  mroot: ["^1/"],
};
export const MARKED = "sup, sub, del, s, strike, math";
const INLINE = /^(a|b|code|em|i|ins|label|ruby|span|strong|m(ath|[ino]|row|style|text)|semantics)$/;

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

/** The text with a line for each paragraph, and with signs for what is raised, lowered, struck, ticked or drawn. */
export function markedText(node: Node): string {
  return written(node).split("\n").map(oneLine).filter(Boolean).join("\n");
}

export function isInline({ localName }: Element): boolean {
  return INLINE.test(localName);
}

/** As `markedText`, with the spaces at its ends. */
export function written(node: Node): string {
  if (node.nodeType === Node.TEXT_NODE) {
    const { data, parentElement } = node as Text;
    return data.includes("\n") && !parentElement?.closest("pre") ? data.replace(/\s+/g, " ") : data;
  }
  const copy = node as Element;
  const tag = copy.localName;
  if (tag === "img" || copy.getAttribute("role") === "img") {
    const label = copy.getAttribute("alt") || copy.getAttribute("aria-label");
    if (label) return ` (${label}) `;
  }
  if (tag === "input" && copy.matches("[type=checkbox]")) return copy.hasAttribute("checked") ? "[x] " : "[ ] ";
  if (Object.hasOwn(JOINTS, tag)) {
    return Array.from(copy.children, (part, at) => (JOINTS[tag][at - 1] ?? "") + grouped(written(part))).join("");
  }
  let text = "";
  for (let child = copy.firstChild; child; child = child.nextSibling) text += written(child);
  if (Object.hasOwn(MARKS, tag)) return text.trim() && MARKS[tag](text);
  return isInline(copy) ? text : `\n${text}\n`;
}

function grouped(text: string): string {
  const part = oneLine(text);
  return /^(-?[\p{L}\p{N}]+|.|\[.*\])$/u.test(part) ? part : `(${part})`;
}

function struck(text: string): string {
  return `~~${text.trim()}~~`;
}
