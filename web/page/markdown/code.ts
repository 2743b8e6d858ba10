// Preformatted text. Turndown fences only `pre > code`, and loses the lines that highlighters make of elements.
import { all, VERBATIM } from "./nodes";

export function codeOf(pre: Element): string {
  return linesOf(pre).replace(/\n$/, "");
}

export function fenced(pre: Element): string {
  const classes = [pre.querySelector("code"), pre, pre.parentElement].map((part) => part?.getAttribute("class"));
  const language = /\b(?:language|lang|highlight-source|highlight)-([\w+#]+)/.exec(classes.join(" "))?.[1] ?? "";
  const code = codeOf(pre);
  const fence = fenceFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

export function inline(code: string): string {
  const fence = fenceFor(code, 1);
  return fence.length > 1 ? `${fence} ${code} ${fence}` : fence + code + fence;
}

/** What stands in the block and is no code, such as the line of its copy button. */
export function besideCode(pre: Element): string {
  return all(pre, VERBATIM)
    .map((part) => part.textContent)
    .join(" ");
}

function fenceFor(code: string, least: number): string {
  return "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function linesOf(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return node.textContent ?? "";
  const name = (node as Element).localName;
  if (name === "button" || name === VERBATIM) return "";
  const text = Array.from(node.childNodes, linesOf).join("");
  if (name === "sup" || name === "sub") return (name === "sup" ? "^" : "_") + text;
  return /^(br|div|p|li|tr)$/.test(name) && !text.endsWith("\n") ? `${text}\n` : text;
}
