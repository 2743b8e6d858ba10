// Chooses the main content of a fetched page, and writes it as Markdown.
import { isProbablyReaderable, Readability } from "@mozilla/readability";
import { converter } from "../page/dom/markdown";

const MAIN = "main, [role=main]";
const SURROUNDINGS = "nav, [role=navigation], [role=banner], [role=contentinfo]";

export function all(root: ParentNode, selector: string): Element[] {
  return Array.from(root.querySelectorAll(selector));
}

/** It takes the document apart. */
export function mainMarkdown(document: Document): string {
  for (const table of all(document, "table")) if (isLayout(table)) flatten(table);
  const service = converter();
  service.addRule("code", { filter: "pre", replacement: (_, node) => fenced(node) });
  service.addRule("struck", { filter: ["del", "s"], replacement: (content) => `~~${content}~~` });
  // A heading's permalink has no words.
  service.addRule("mark", {
    filter: (node) => node.localName === "a" && /^[\s#¶§\u200b]*$/.test(node.textContent) && !node.querySelector("img"),
    replacement: () => "",
  });
  return service.turndown(mainContent(document));
}

function mainContent(document: Document): HTMLElement {
  const { body } = document;
  const main = all(body, MAIN).filter((part) => !part.parentElement?.closest(MAIN) && part.textContent.trim());
  for (const part of all(body, SURROUNDINGS)) if (!part.querySelector(MAIN)) part.remove();
  if (main.length > 0) {
    const content = document.createElement("div");
    for (const part of main) content.appendChild(document.createElement("div")).appendChild(part);
    return content;
  }
  for (const part of all(body, "header, footer, aside")) {
    if (!part.closest("article, section") && !part.querySelector("h1, pre, table")) part.remove();
  }
  // Readability is made for prose. It would drop the short lists, tables and code of release notes and manuals.
  if (body.querySelector("ul, ol, dl, table, pre") || !isProbablyReaderable(document)) return body;
  const options = { serializer: (node: Node): HTMLElement => node as HTMLElement };
  return new Readability(document, options).parse()?.content ?? body;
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
