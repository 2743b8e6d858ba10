import type { Links, Token, Tokens } from "marked";
import { t } from "../../i18n/language";
import { pageOf } from "../citations";
import { CodeBlock } from "./code-block";
import { type Step, spread, withdraw } from "./frames";
import { newLexer, plain, renderBlocks, sourceOf } from "./safe-markdown";

/** Marks each web link that is not among the fetched pages. The mark is inside it, and so part of its name. */
function markUnfetched(within: Element, fetched: ReadonlySet<string> | undefined): void {
  for (const mark of within.querySelectorAll(".unfetched")) mark.remove();
  for (const link of within.querySelectorAll<HTMLAnchorElement>("a[href^='http' i]")) {
    if (!fetched || fetched.has(pageOf(link.href))) continue;
    const mark = Object.assign(document.createElement("span"), {
      className: "tag unfetched",
      textContent: t("not fetched"),
      title: t("The agent did not read this page in this conversation."),
    });
    link.append(mark);
  }
}

/** A growing text is parsed again from this many blocks before its end, since new text can join them. */
const OPEN_BLOCKS = 3;

/** The characters that one step adds. */
const SLICE = 1500;
/** A list, table or paragraph is drawn anew as it grows, so past this length it goes on as a new one. */
const LONGEST_BLOCK = 3000;
/** A longer reply goes on in sheets of this length, which the browser skips while they are out of view. */
const SHEET = 6000;

/** Where a block that has grown too long may end, and what the rest needs before it to be read the same way. */
function cutOf(token: Token): { rest: number; lead: string } | undefined {
  const { raw, type } = token;
  if (raw.length <= LONGEST_BLOCK || type === "code") return undefined;
  const lastLine = raw.trimEnd().lastIndexOf("\n") + 1;
  if (type === "list") {
    const start = raw.lastIndexOf((token as Tokens.List).items.at(-1)?.raw ?? raw);
    return start > 0 ? { rest: raw.length - start, lead: "" } : undefined;
  }
  if (type === "table") {
    const lead = `${raw.split("\n", 2).join("\n")}\n`;
    return lastLine > lead.length ? { rest: raw.length - lastLine, lead } : undefined;
  }
  return { rest: raw.length - (lastLine || raw.lastIndexOf(" ") + 1 || raw.length), lead: "" };
}

/** Draws Markdown into an element, a slice at a time. As the text grows, only its last blocks are drawn again. */
export class MarkdownDrawing {
  readonly #element: HTMLElement;
  #text = "";
  #streaming = false;
  /** How much of the text is drawn, and how much of that will not be parsed again. */
  #drawn = 0;
  #settled = 0;
  /** The head of a table that was cut. */
  #lead = "";
  #open: { raw: string; nodes: Node[]; code?: CodeBlock }[] = [];
  #sheet: { element: HTMLElement; start: number } | undefined;
  #links: Links = {};
  /** Whether this pass began with all the links' definitions. */
  #linked = false;
  #fetched: ReadonlySet<string> | undefined;

  constructor(element: HTMLElement) {
    this.#element = element;
  }

  draw(source: string, streaming: boolean): void {
    const text = source.replace(/\r\n?/g, "\n");
    if (this.#linked || !text.startsWith(this.#text.slice(0, this.#drawn))) {
      this.#clear();
      this.#links = {};
      this.#linked = false;
    }
    this.#text = text;
    this.#streaming = streaming;
    spread(this.#step);
  }

  /** Holds the links, drawn and to come, against these pages. */
  checkLinks(fetched: ReadonlySet<string> | undefined): void {
    this.#fetched = fetched;
    markUnfetched(this.#element, fetched);
  }

  /** Stops drawing until the next `draw`. */
  pause(): void {
    withdraw(this.#step);
  }

  readonly #step: Step = () => {
    this.#drawn = Math.min(this.#text.length, this.#drawn + SLICE);
    try {
      this.#drawTail();
    } catch {
      // Nesting deep enough to overflow the parser's stack.
      this.#clear();
      this.#open = [{ raw: "", nodes: [this.#element.appendChild(plain(this.#text))] }];
      return false;
    }
    if (this.#drawn < this.#text.length) return true;
    if (this.#streaming || this.#linked || Object.keys(this.#links).length === 0) return false;
    // A link's definition may come long after its use.
    this.#clear();
    this.#linked = true;
    return true;
  };

  #clear(): void {
    this.#element.replaceChildren();
    this.#sheet = undefined;
    this.#drawn = this.#settled = 0;
    this.#lead = "";
    this.#open = [];
  }

  #drawTail(): void {
    const source = this.#lead + this.#text.slice(this.#settled, this.#drawn);
    const tokens = this.#lex(source);
    const last = tokens.at(-1);
    const cut = last && source.endsWith(last.raw) ? cutOf(last) : undefined;
    if (cut) {
      this.#replaceOpen(this.#lex(source.slice(0, source.length - cut.rest)));
      this.#settled = this.#drawn - cut.rest;
      this.#lead = cut.lead;
      this.#open = [];
      this.#replaceOpen(this.#lex(cut.lead + source.slice(source.length - cut.rest)));
      return;
    }
    this.#replaceOpen(tokens);
    const tail = sourceOf(this.#open.slice(-OPEN_BLOCKS));
    if (this.#open.length > OPEN_BLOCKS && source.endsWith(tail)) {
      this.#settled = this.#drawn - tail.length;
      this.#lead = "";
      this.#open = this.#open.slice(-OPEN_BLOCKS);
    }
  }

  #lastSheet(): HTMLElement {
    if (this.#settled - (this.#sheet?.start ?? 0) > SHEET) {
      const element = Object.assign(document.createElement("div"), { className: "reply-sheet" });
      this.#sheet = { element: this.#element.appendChild(element), start: this.#settled };
    }
    return this.#sheet?.element ?? this.#element;
  }

  #lex(source: string): Token[] {
    const lexer = newLexer();
    if (this.#linked) Object.assign(lexer.tokens.links, this.#links);
    const tokens = lexer.lex(source);
    Object.assign(this.#links, tokens.links);
    return tokens;
  }

  #replaceOpen(tokens: Token[]): void {
    let kept = 0;
    for (const token of tokens) {
      const block = this.#open[kept];
      if (block?.code && token.type === "code" && token.raw !== block.raw) {
        block.code.show(token.text);
        block.raw = token.raw;
      }
      if (token.raw !== block?.raw) break;
      kept++;
    }
    for (const { nodes } of this.#open.splice(kept)) for (const node of nodes) node.parentNode?.removeChild(node);
    // Blocks that arrive already settled share one pass of the sanitiser, which is costly to start.
    const fresh = tokens.slice(kept);
    const groups = [fresh.slice(0, -OPEN_BLOCKS), ...fresh.slice(-OPEN_BLOCKS).map((token) => [token])];
    for (const group of groups.filter(({ length }) => length > 0)) {
      const code = group.length === 1 && group[0]?.type === "code" ? new CodeBlock() : undefined;
      code?.show((group[0] as Tokens.Code).text);
      const nodes = code ? [code.element] : renderBlocks(group);
      for (const node of nodes) if (this.#fetched && node instanceof Element) markUnfetched(node, this.#fetched);
      this.#lastSheet().append(...nodes);
      this.#open.push({ raw: sourceOf(group), nodes, code });
    }
  }
}
