// Turns Markdown that nobody vouches for into nodes that load nothing and run nothing.
import DOMPurify, { type Config } from "dompurify";
import { Lexer, Marked, type Token } from "marked";
import { withCopyButton } from "./code-block";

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

export const sourceOf = (blocks: { raw: string }[]): string => blocks.map(({ raw }) => raw).join("");

/** Where the page's CSP refuses the policy, the blocks stay plain text. */
export function renderBlocks(tokens: Token[]): Node[] {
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
  for (const table of fragment.querySelectorAll("table")) table.tabIndex = 0;
  for (const pre of fragment.querySelectorAll("pre")) withCopyButton(pre);
  // The model's headings must not enter the outline of the host's page.
  for (const heading of fragment.querySelectorAll("h1, h2, h3, h4, h5, h6")) heading.role = "none";
  return [...fragment.childNodes];
}

export function plain(text: string): Node {
  return Object.assign(document.createElement("p"), { className: "plain", textContent: text });
}

export function newLexer(): Lexer {
  return new Lexer(marked.defaults);
}
