import DOMPurify, { type Config } from "dompurify";
import { Marked, type Token } from "marked";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const asText = (text: string): string => text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? "");

const marked = new Marked({
  // Raw HTML is never recognised, so it reads as the text that it is.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    // Fetching an image would hand its address, and whatever the model put there, to a server.
    image: ({ href, text }) => `<a href="${asText(href)}">Image: ${asText(text || href)}</a>`,
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
});

// No tag here loads anything or takes input, and without class or style none can pass for the panel's own.
const TAGS = "p br hr h1 h2 h3 h4 h5 h6 em strong del code pre blockquote ul ol li a table thead tbody tr th td";

type Policy = Config["TRUSTED_TYPES_POLICY"];

/** The policy lets DOMPurify parse into its inert document, and is given to nothing else. */
function parsingPolicy(): Policy | "refused" {
  const { trustedTypes } = window as { trustedTypes?: { createPolicy(name: string, rules: object): Policy } };
  try {
    return trustedTypes?.createPolicy("tabkeel-markdown", {
      createHTML: (html: string) => html,
      createScriptURL: () => "",
    });
  } catch {
    return "refused";
  }
}

const policy = parsingPolicy();

const sourceOf = (blocks: { raw: string }[]): string => blocks.map(({ raw }) => raw).join("");

/** Where the page's CSP refuses the policy, the blocks stay plain text. */
function renderBlocks(tokens: Token[]): Node[] {
  if (tokens.every(({ type }) => type === "space")) return [];
  if (policy === "refused") return [plain(sourceOf(tokens))];
  const fragment = DOMPurify.sanitize(marked.parser(tokens), {
    ALLOWED_TAGS: TAGS.split(" "),
    ALLOWED_ATTR: ["href", "start", "align"],
    ADD_URI_SAFE_ATTR: ["start", "align"],
    ALLOWED_URI_REGEXP: /^(?:https?:\/\/|mailto:)/i,
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
    TRUSTED_TYPES_POLICY: policy,
  });
  if (!fragment) return [plain(sourceOf(tokens))];
  for (const link of fragment.querySelectorAll<HTMLAnchorElement>("a[href]")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer", title: link.href });
  }
  for (const scroller of fragment.querySelectorAll<HTMLElement>("pre, table")) scroller.tabIndex = 0;
  // The model's headings must not enter the outline of the host's page.
  for (const heading of fragment.querySelectorAll("h1, h2, h3, h4, h5, h6")) heading.role = "none";
  return [...fragment.childNodes];
}

function plain(text: string): Node {
  return Object.assign(document.createElement("p"), { className: "plain", textContent: text });
}

/** A growing text is parsed again from this many blocks before its end, since new text can join them. */
const OPEN_BLOCKS = 3;

/** Draws Markdown into an element. As the text grows, only its last blocks are parsed and drawn again. */
export class MarkdownDrawing {
  readonly #element: HTMLElement;
  #settled = "";
  #open: { raw: string; nodes: Node[] }[] = [];

  constructor(element: HTMLElement) {
    this.#element = element;
  }

  draw(source: string, streaming: boolean): void {
    const text = source.replace(/\r\n?/g, "\n");
    // A link's definition may come long after its use.
    if (!text.startsWith(this.#settled) || (!streaming && text.includes("]:"))) this.#clear();
    try {
      this.#drawTail(text);
    } catch {
      // Nesting deep enough to overflow the parser's stack.
      this.#clear();
      this.#open = [{ raw: "", nodes: [this.#element.appendChild(plain(text))] }];
    }
  }

  #clear(): void {
    this.#element.replaceChildren();
    this.#settled = "";
    this.#open = [];
  }

  #drawTail(text: string): void {
    const tokens = marked.lexer(text.slice(this.#settled.length));
    let kept = 0;
    while (kept < tokens.length && tokens[kept]?.raw === this.#open[kept]?.raw) kept++;
    for (const { nodes } of this.#open.splice(kept)) for (const node of nodes) this.#element.removeChild(node);
    // Blocks that arrive already settled share one pass of the sanitiser, which is costly to start.
    const fresh = tokens.slice(kept);
    const groups = [fresh.slice(0, -OPEN_BLOCKS), ...fresh.slice(-OPEN_BLOCKS).map((token) => [token])];
    for (const group of groups.filter(({ length }) => length > 0)) {
      const nodes = renderBlocks(group);
      this.#element.append(...nodes);
      this.#open.push({ raw: sourceOf(group), nodes });
    }
    const tail = sourceOf(this.#open.slice(-OPEN_BLOCKS));
    if (this.#open.length > OPEN_BLOCKS && text.endsWith(tail)) {
      this.#settled = text.slice(0, text.length - tail.length);
      this.#open = this.#open.slice(-OPEN_BLOCKS);
    }
  }
}
