// What the page tools may see. Nothing here uses instanceof, which fails across frames.
import { watchPasswords } from "./passwords";

const PRIVATE = "tabkeel-agent, [data-tabkeel-private]";
const UNREAD = "script, style, noscript, template, datalist, object, embed, audio, video";
const COVERED = "[inert], [aria-hidden=true]";
const FOLDED = "details, [role=tabpanel], [hidden=until-found]";
const SECRET_PURPOSE = /password|one-time-code|cc-(number|csc|exp)/i;
const SECRET_WORDS =
  /pass ?(word|wd|code|phrase|wort)|\b(pwd|t?otp|pin|cvv|cvc|csc)\b|(card|cc) ?(number|num|no)\b|(one time|verification|security) code|密码|验证码/i;
const PASSWORD_ABROAD =
  /mot de passe|contraseña|\bsenha\b|palavra passe|kennwort|wachtwoord|lösenord|hasło|пароль|şifre|密碼|パスワード|비밀번호/i;
/** These speak of passwords and ask for none. A search by card number or PIN does ask for one. */
const SEARCH = /^\s*(search|filter|find)\b(?!.*\b(by|with|enter)\b).*\bpasswords\b/i;
const TOPIC =
  /^\s*((search|filter|find)\b[^.:]{0,20})?password (polic(y|ies)|rules|requirements|managers?)( name)?[\s.…]*$/i;
const ALWAYS_LEFT_OUT = `${PRIVATE}, ${UNREAD}`;
/** Pages lay these over a drawing, and make them transparent. */
const STYLED = "select, input:is([type=checkbox], [type=radio], [type=range], [role=combobox])";
/** Such a field is often a password with a show button, and sometimes not. */
const LIKELY_SECRET = /\b(api|access|private|licen[cs]e) ?key\b|\b(secret|token)\b|密钥|令牌/i;

/** A form's fields hide its members of the same name, such as "matches", so those are taken from the prototype. */
export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

export function isField(element: Element): element is HTMLInputElement {
  return /^(input|textarea|select)$/.test(element.localName);
}

export function isEditor(element: HTMLElement): boolean {
  return element.isContentEditable && !element.parentElement?.isContentEditable;
}

/** `name` is the field's accessible name. */
export function isSecret(element: Element, name: string): boolean {
  if (!isField(element) || /^(checkbox|radio|button|submit|reset|image|file|range)$/.test(element.type)) return false;
  const passwords = watchPasswords();
  if (element.localName !== "select" && passwords.has(element)) return true;
  const purpose = element.getAttribute("autocomplete") ?? "";
  // A field with suggestions of its own says "new-password" to keep the browser's away.
  const suggests = purpose === "new-password" && matches(element, "[role=combobox], [aria-autocomplete=list]");
  if (SECRET_PURPOSE.test(purpose) && !suggests) return true;
  if (element.localName !== "input") return false;
  const words = [name, element.name, element.id, element.placeholder]
    .map((text) => text.replace(/([a-z])([A-Z])|[_-]/g, "$1 $2"))
    .filter((text) => !SEARCH.test(text))
    .map((text) => text.replace(TOPIC, ""))
    .join(" ");
  return (
    SECRET_WORDS.test(words) || PASSWORD_ABROAD.test(words) || (passwords.missed(element) && LIKELY_SECRET.test(words))
  );
}

/**
 * A reader who cannot click or scroll takes the "whole" page: also what is folded away, what lies
 * behind a consent banner, and what would fade in.
 */
export type Extent = "shown" | "whole";

/** Whether an element is left out, with all that it holds. */
export function isOutOfReach(element: Element, style: CSSStyleDeclaration, extent: Extent): boolean {
  if (matches(element, ALWAYS_LEFT_OUT)) return true;
  const hidden = style.display === "none" || style.visibility !== "visible";
  if (extent === "whole") return hidden && !matches(element, "[role=tabpanel]");
  // A file input is nearly always hidden behind a button.
  if (element.localName === "input" && matches(element, "[type=file]:not([inert])")) return false;
  if (hidden || matches(element, COVERED)) return true;
  return (style.opacity === "0" && !matches(element, STYLED) && !holdsOnlyCombobox(element)) || isShut(element, style);
}

/** A select that cannot be searched keeps its input unseen, for the focus and the name. */
function holdsOnlyCombobox(element: Element): boolean {
  return matches(element, ":has(> input[role=combobox][readonly]:only-child)") && !element.textContent.trim();
}

/** Whether a box has no room and clips all that it holds, as does a list of options for screen readers alone. */
function isShut(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.overflow === "visible" || /^(inline|contents|table-.*)$/.test(style.display) || !innerWidth) return false;
  if (
    (element.clientWidth > 0 && element.clientHeight > 0) ||
    matches(element, "html, body, input, select, img, svg, svg *")
  )
    return false;
  if (matches(element, ":has(> input:only-child)")) return false;
  const escaping = style.position === "static" ? /fixed|absolute/ : /fixed/;
  const parts = Element.prototype.querySelectorAll.call(element, "*");
  return ![...parts].some((part) => escaping.test(getComputedStyle(part).position));
}

/** The element that one is drawn in, within its document. */
export function parentOf(element: Element): Element | undefined {
  const parent = Reflect.get(Node.prototype, "parentNode", element) as Element | ShadowRoot | null;
  const slot = Reflect.get(Element.prototype, "assignedSlot", element);
  if (slot || parent?.nodeType === Node.ELEMENT_NODE) return slot ?? (parent as Element);
  return parent?.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? (parent as ShadowRoot).host : undefined;
}

/** Whether an element or anything around it in its document is private. */
export function isPrivate(element: Element | undefined): boolean {
  if (!element) return false;
  return matches(element, PRIVATE) || isPrivate(parentOf(element));
}

/** The children as they are drawn: through shadow roots, slots and frames of this origin. */
export function drawnChildren(element: Element, style: CSSStyleDeclaration, extent: Extent): Iterable<Node> {
  const unfold = extent === "whole" && matches(element, FOLDED);
  if ((style.contentVisibility === "hidden" && !unfold) || element.localName === "textarea") return [];
  if (matches(element, "iframe, frame")) {
    const root = (element as HTMLIFrameElement).contentDocument?.documentElement;
    return root ? [root] : [];
  }
  if (!unfold && matches(element, "details:not([open])")) return element.querySelectorAll(":scope > summary");
  const assigned = element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes() : [];
  return assigned.length > 0 ? assigned : Reflect.get(Node.prototype, "childNodes", element.shadowRoot ?? element);
}

export function titleOf(page: Document): string {
  return isPrivate(page.querySelector("title") ?? page.documentElement) ? "" : page.title;
}
