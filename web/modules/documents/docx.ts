// Writes Mammoth's tree of a Word document as Markdown.
import mammoth from "mammoth";
import { checkArchive } from "./archive";
import { type Extracted, Lines, reader, tableRow } from "./reader";

interface Part {
  type: string;
  children?: Part[];
  value?: string;
  styleName?: string | null;
  numbering?: { level: string; isOrdered: boolean } | null;
  href?: string;
  altText?: string;
  checked?: boolean;
  colSpan?: number;
  rowSpan?: number;
  commentId?: string;
}

interface Tree extends Part {
  notes: { resolve(reference: Part): { body: Part[] } | null };
  comments: { commentId: string; authorName: string | null; body: Part[] }[];
}

/** Word's own limits, which keep a false number from costing memory. */
const maxColumns: number = 63;
const maxLevel: number = 8;

class Markdown {
  #tree: Tree;
  #notes: Part[] = [];

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  write(): string {
    const lines = new Lines();
    for (const line of this.#blocks(this.#tree.children)) lines.add(line);
    for (const [index, reference] of [...this.#notes].entries()) {
      lines.add(`[^${index + 1}]: ${this.#flat(this.#tree.notes.resolve(reference)?.body)}`);
    }
    for (const { commentId, authorName, body } of this.#tree.comments) {
      lines.add(`[^comment-${commentId}]: ${authorName ? `${authorName}: ` : ""}${this.#flat(body)}`);
    }
    return String(lines);
  }

  *#blocks(parts: Part[] = []): Generator<string> {
    const counts: number[] = [];
    for (const part of parts) {
      if (part.type === "table") {
        yield* ["", ...this.#table(part), ""];
        continue;
      }
      const text = this.#inline(part).trim();
      if (!text) continue;
      const heading = /^(?:heading ([1-9])|title)$/i.exec(part.styleName ?? "");
      if (heading || !part.numbering) {
        counts.length = 0;
        yield heading ? `${"#".repeat(Number(heading[1] ?? 1))} ${text}` : text;
        continue;
      }
      const level = Math.min(Math.max(Number.parseInt(part.numbering.level, 10) || 0, 0), maxLevel);
      counts.length = level + 1;
      counts[level] = part.numbering.isOrdered ? (counts[level] ?? 0) + 1 : 0;
      yield `${"   ".repeat(level)}${counts[level] ? `${counts[level]}.` : "-"} ${text}`;
    }
  }

  #flat(parts?: Part[]): string {
    return [...this.#blocks(parts)].join("\n").trim();
  }

  /** A merged cell has its text in its first place, and leaves the others empty so that columns line up. */
  *#table({ children = [] }: Part): Generator<string> {
    const takenUntil: number[] = [];
    for (const [index, row] of children.filter(({ type }) => type === "tableRow").entries()) {
      const cells: string[] = [];
      const skipTaken = (): void => {
        while (takenUntil[cells.length] > index) cells.push("");
      };
      for (const { type, children, colSpan = 1, rowSpan = 1 } of row.children ?? []) {
        if (type !== "tableCell") continue;
        skipTaken();
        for (let place = 0; place < Math.min(colSpan, maxColumns); place++) {
          takenUntil[cells.length] = index + rowSpan;
          cells.push(place ? "" : this.#flat(children));
        }
      }
      skipTaken();
      yield tableRow(cells);
      if (index === 0) yield tableRow(cells.map(() => "---"));
    }
  }

  #inline(part: Part): string {
    const inner = (part.children ?? []).map((child) => this.#inline(child)).join("");
    switch (part.type) {
      case "text":
        return part.value ?? "";
      case "tab":
        return "\t";
      case "break":
        return "\n";
      case "checkbox":
        return part.checked ? "[x]" : "[ ]";
      case "image":
        return part.altText ? `[Image: ${part.altText}]` : "[Image]";
      case "hyperlink":
        return part.href && part.href !== inner ? `[${inner}](${part.href})` : inner;
      case "noteReference":
        return `[^${this.#notes.push(part)}]`;
      case "commentReference":
        return `[^comment-${part.commentId}]`;
      default:
        return inner;
    }
  }
}

async function extract(bytes: Uint8Array<ArrayBuffer>): Promise<Extracted> {
  await checkArchive(bytes, 32 << 20);
  let text = "";
  const transformDocument = (tree: Tree): Tree => {
    text = new Markdown(tree).write();
    // The HTML is not wanted, so nothing is left to convert.
    return { ...tree, children: [] };
  };
  await mammoth.convertToHtml({ arrayBuffer: bytes.slice().buffer }, { transformDocument });
  return { text };
}

export default reader(extract);
