// Chooses the main content of a fetched page, and writes it as Markdown.
import { converter } from "../../page/dom/markdown";

const MAIN = "main, [role=main]";
const SURROUNDINGS = "nav, [role=navigation], [role=banner], [role=contentinfo]";

export function all(root: ParentNode, selector: string): Element[] {
  return Array.from(root.querySelectorAll(selector));
}

/** It takes the document apart. */
export function mainMarkdown(document: Document): string {
  for (const table of all(document, "table")) if (isLayout(table)) flatten(table);
  // A heading's permalink and an icon have no words.
  for (const link of all(document, "a")) {
    if (/^[#¶§\u200b]*$/.test(link.textContent) && !link.querySelector("img[alt]")) link.remove();
  }
  const service = converter();
  service.addRule("code", { filter: "pre", replacement: (_, node) => fenced(node) });
  service.addRule("struck", { filter: ["del", "s"], replacement: (content) => `~~${content}~~` });
  return service.turndown(mainContent(document));
}

/** It goes by landmarks alone. Scoring for prose, as Readability does, drops the short lists of release notes. */
function mainContent(document: Document): HTMLElement {
  const page = document.documentElement;
  document.head?.remove();
  for (const part of all(page, SURROUNDINGS)) if (!part.querySelector(MAIN)) part.remove();
  let parts = outermost(page, MAIN);
  if (lengthOf(parts) === 0) {
    for (const part of all(page, "header, footer, aside")) {
      if (!part.closest("article, section") && !part.querySelector("h1, pre, table")) part.remove();
    }
    parts = outermost(page, "article");
    // Articles that are a small share of a page are its teasers or comments.
    if (lengthOf(parts) <= lengthOf([page]) * 0.8) return page;
  }
  const content = document.createElement("div");
  for (const part of parts) content.appendChild(document.createElement("div")).appendChild(part);
  return content;
}

function outermost(root: Element, selector: string): Element[] {
  return all(root, selector).filter((part) => !part.parentElement?.closest(selector));
}

function lengthOf(parts: Element[]): number {
  return parts.reduce((sum, part) => sum + part.textContent.replace(/\s+/g, "").length, 0);
}

/** A Markdown cell is one line, which cannot hold these. */
function isLayout(table: Element): boolean {
  return table.getAttribute("role") === "presentation" || Boolean(table.querySelector("table, pre, h1, h2"));
}

function flatten(table: Element): void {
  const flat = table.ownerDocument.createElement("div");
  for (const cell of all(table, "caption, td, th").filter((each) => each.closest("table") === table)) {
    const block = flat.appendChild(table.ownerDocument.createElement("div"));
    while (cell.firstChild) block.appendChild(cell.firstChild);
  }
  table.replaceWith(flat);
}

/** Turndown fences only `pre > code`, and loses the lines that highlighters make of elements. */
function fenced(pre: Element): string {
  const classes = [pre.querySelector("code"), pre, pre.parentElement].map((part) => part?.getAttribute("class"));
  const language = /\b(?:language|lang|highlight-source|highlight)-([\w+#]+)/.exec(classes.join(" "))?.[1] ?? "";
  const code = linesOf(pre).replace(/\n$/, "");
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
}

function linesOf(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return node.textContent ?? "";
  if (node.nodeName === "BUTTON") return "";
  const text = Array.from(node.childNodes, linesOf).join("");
  return /^(BR|DIV)$/.test(node.nodeName) && !text.endsWith("\n") ? `${text}\n` : text;
}
