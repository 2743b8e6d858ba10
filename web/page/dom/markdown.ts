// The page's main content as Markdown.
import { isProbablyReaderable, Readability } from "@mozilla/readability";
import Turndown from "turndown";
import { isWholeName, lineOf } from "./outline";
import type { Target } from "./refs";
import { isEditor, oneLine, type Snapshot } from "./snapshot";

const NOTICES = "dialog, [role=dialog], [role=alertdialog], [role=alert], [role=status]";
const SURROUNDINGS = "nav, [role=navigation], [role=banner], [role=contentinfo]";
const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
const ROW = "tr, [role=row]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";

/** It takes the snapshot's copy apart. */
export function markdown(snapshot: Snapshot, targets: Map<Element, Target>): string {
  for (const [copy, target] of targets) {
    if (target.role === "link" && copy.hasAttribute("href")) copy.setAttribute("title", `ref=${target.ref}`);
    else mark(target, snapshot);
  }
  return converter().turndown(mainContent(snapshot));
}

/** Puts a control's line in its place, or before it if it holds more than the line tells. */
function mark(target: Target, snapshot: Snapshot): void {
  const { copy, element } = target;
  const line = snapshot.document.createElement("kbd");
  const whole = isWholeName(target) && !copy.querySelector("a, button, input, select, textarea, [role]");
  const replaced = copy.matches("input, select, textarea") || isEditor(element);
  const structural = copy.matches(`${ROW}, ${CELL}, li`);
  line.append(`[${lineOf(replaced || (whole && !structural) ? target : { ...target, name: "" }, snapshot)}]`);
  if (structural) (copy.matches(ROW) ? (copy.querySelector(CELL) ?? copy) : copy).prepend(line, " ");
  else if (replaced || whole) copy.replaceWith(" ", line, " ");
  else if (copy.matches(`ul, ol, ${TABLE}`)) copy.before(line);
  else copy.prepend(line, " ");
}

function mainContent({ root, document }: Snapshot): HTMLElement {
  if (root !== document.body) return root;
  const content = document.createElement("div");
  if (root.querySelector("main, [role=main]")) {
    // Dialogs and messages are drawn outside the main landmark, and are often what matters most.
    for (const part of root.querySelectorAll(`main, [role=main], ${NOTICES}`)) {
      if (!content.contains(part)) content.appendChild(document.createElement("div")).append(part);
    }
    return content;
  }
  for (const part of root.querySelectorAll(SURROUNDINGS)) part.remove();
  // Readability is made for prose. It would drop an app's forms, tables and lists.
  if (root.querySelector(`kbd, ul, ol, ${TABLE}, ${NOTICES}`) || !isProbablyReaderable(document)) return root;
  // Below its threshold it tries again through innerHTML, which Trusted Types forbid.
  const options = { charThreshold: -1, serializer: (node: Node): HTMLElement => node as HTMLElement };
  return new Readability(document, options).parse()?.content ?? root;
}

export function converter(): Turndown {
  const service = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced", bulletListMarker: "-" });
  const cells: Map<Element, string> = new Map();
  service.addRule("control", { filter: "kbd", replacement: (_, node) => node.textContent });
  service.addRule("image", {
    filter: "img",
    replacement: (_, node) => (node.getAttribute("alt") ? `(image: ${oneLine(node.getAttribute("alt"))})` : ""),
  });
  service.addRule("cell", {
    filter: (node) => node.matches(CELL) && Boolean(node.closest(ROW)?.closest(TABLE)),
    replacement: (content, node) => {
      cells.set(node, oneLine(content).replaceAll("|", "\\|"));
      return "";
    },
  });
  service.addRule("table", {
    filter: (node) => node.matches(TABLE),
    replacement: (caption, node) => `\n\n${caption.trim()}\n\n${table(node, cells)}\n\n`,
  });
  return service;
}

function table(element: Element, cells: Map<Element, string>): string {
  const rows = [...element.querySelectorAll(ROW)].filter((row) => row.closest(TABLE) === element);
  const grid: string[][] = rows.map(() => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of row.querySelectorAll<HTMLTableCellElement>(CELL)) {
      if (cell.closest(ROW) !== row) continue;
      while (grid[top][left] !== undefined) left++;
      // A cell that spans rows is repeated in each, so that every row reads alone.
      for (const line of grid.slice(top, top + (cell.rowSpan || 1))) {
        for (let across = 0; across < (cell.colSpan || 1); across++) {
          line[left + across] = across === 0 ? (cells.get(cell) ?? "") : "";
        }
      }
    }
  });
  if (grid.length === 0) return "";
  grid[0].length = grid.reduce((width, line) => Math.max(width, line.length), 0);
  grid.splice(1, 0, Array(grid[0].length).fill("---"));
  return grid.map((line) => `| ${line.join(" | ")} |`).join("\n");
}
