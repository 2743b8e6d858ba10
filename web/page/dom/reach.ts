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
/** Such a field is often a password with a show button, and sometimes not. */
const LIKELY_SECRET = /\b(api|access|private|licen[cs]e) ?key\b|\b(secret|token)\b|密钥|令牌/i;

/** A form's fields hide its members of the same name, such as "matches", so those are taken from the prototype. */
export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

export function isField(element: Element): element is HTMLInputElement {
  return matches(element, "input, textarea, select");
}

/** `name` is the field's accessible name. */
export function isSecret(element: Element, name: string): boolean {
  if (!isField(element) || /^(checkbox|radio|button|submit|reset|image)$/.test(element.type)) return false;
  const passwords = watchPasswords();
  if (element.localName !== "select" && passwords.has(element)) return true;
  if (SECRET_PURPOSE.test(element.getAttribute("autocomplete") ?? "")) return true;
  if (element.localName !== "input") return false;
  const words = [name, element.name, element.id, element.placeholder]
    .join(" ")
    .replace(/([a-z])([A-Z])|[_-]/g, "$1 $2");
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
  if (matches(element, PRIVATE) || matches(element, UNREAD)) return true;
  const hidden = style.display === "none" || style.visibility !== "visible";
  if (extent === "whole") return hidden && !matches(element, "[role=tabpanel]");
  if (hidden || matches(element, COVERED)) return true;
  // A styled checkbox or select is a transparent real one over a drawing.
  return style.opacity === "0" && !matches(element, "select, input[type=checkbox], input[type=radio]");
}

/** Whether an element or anything around it in its document is private. */
export function isPrivate(element: Element | undefined): boolean {
  if (!element) return false;
  const around = element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
  return matches(element, PRIVATE) || isPrivate(around);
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
