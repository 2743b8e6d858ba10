// Blanks what a screenshot must not show. An animation does it, which changes no markup, layout or focus,
// and moves with its element.
import { isForeignFrame } from "../../page/dom/foreign-frames";
import { watchPasswords } from "../../page/dom/passwords";
import { isField, isPrivate, matches } from "../../page/dom/reach";
import { grantedIn } from "./frames";
import { isSecretField } from "./secrecy";

/** The masks lift by themselves, in case the service worker stops. */
const LONGEST_MS = 20_000;
/** A document that is out of sight is not drawn at all. */
const DRAWING_MS = 2000;
/** Up to this length, the text of an element is also looked at whole, since markup may divide a password. */
const SHORT_TEXT = 400;

type Root = Document | ShadowRoot;

/** All that must be blank. `masked` are the frames that have masks of their own. */
function search(masked: number[]): { secret: Set<Element>; roots: Root[] } {
  const passwords = watchPasswords();
  const secret: Set<Element> = new Set();
  const roots: Root[] = [document];
  const repeats = (text: string | null): boolean => text !== null && passwords.hideIn(text) !== text;
  const isUnseen = (element: Element): boolean =>
    isForeignFrame(element)
      ? !masked.includes(grantedIn(element)?.id ?? 0)
      : matches(element, "object, embed, fencedframe");
  const captionsOf = (element: Element): string[] => [
    ...(isField(element) ? [element.value] : []),
    ...["placeholder", "alt"].map((name) => Element.prototype.getAttribute.call(element, name) ?? ""),
    ...["::before", "::after"].map((part) => getComputedStyle(element, part).content.replace(/^"(.*)"$|.*/s, "$1")),
  ];

  /** Gives the text that stays in sight, or null if that is long. */
  const visit = (element: Element, inPrivate: boolean): string | null => {
    const { display } = getComputedStyle(element);
    if (display === "none") return "";
    // Each part of what is private gets a mask, since a dialog or a popover escapes those around it.
    const hidden = inPrivate || isPrivate(element);
    let blank = hidden || isUnseen(element) || isSecretField(element) || captionsOf(element).some(repeats);
    const inner = matches(element, "iframe, frame")
      ? (element as HTMLIFrameElement).contentDocument
      : element.namespaceURI?.endsWith("xhtml") && chrome.dom.openOrClosedShadowRoot(element as HTMLElement);
    if (inner) roots.push(inner);
    let whole: string | null = "";
    for (const parent of inner ? [inner, element] : [element]) {
      for (const child of Reflect.get(Node.prototype, "childNodes", parent)) {
        let text: string | null = "";
        if (child.nodeType === Node.ELEMENT_NODE) text = visit(child as Element, hidden);
        else if (child.nodeType === Node.TEXT_NODE) {
          text = (child as Text).data;
          blank ||= repeats(text);
        }
        whole = whole === null || text === null || whole.length + text.length > SHORT_TEXT ? null : whole + text;
      }
    }
    if (!blank && !repeats(whole)) return whole;
    secret.add(boxOf(element));
    return "";
  };
  visit(document.documentElement, false);
  return { secret, roots };
}

/** An element with no box of its own, or one that its select draws, takes no mask. */
function boxOf(element: Element): Element {
  const boxless = getComputedStyle(element).display === "contents" || matches(element, "option, optgroup");
  const around = element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot).host;
  return boxless && around ? boxOf(around) : element;
}

/** Takes the masks off, and tells whether they held throughout. */
let lift: (() => boolean) | undefined;

/** Reports whether the page has been drawn with its masks. */
export async function mask(maskedFrames: number[]): Promise<boolean> {
  unmask();
  const { secret, roots } = search(maskedFrames);
  const masks = Array.from(secret, (element) =>
    Element.prototype.animate.call(element, { opacity: [0, 0] }, LONGEST_MS),
  );
  let held = true;
  const check = (): void => {
    // A page's own style can overrule a mask, and a view transition draws a picture that it took earlier.
    held &&=
      roots.every((root) => !root.querySelector(":active-view-transition")) &&
      [...search(maskedFrames).secret].every((one) => secret.has(one) && getComputedStyle(one).opacity === "0");
  };
  // These are heard before the change is drawn, so what shows for only a moment is caught too.
  const observer = new MutationObserver(check);
  const over = new AbortController();
  for (const root of roots) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of ["input", "load"]) root.addEventListener(type, check, { capture: true, signal: over.signal });
  }
  const expiry = setTimeout(unmask, LONGEST_MS);
  lift = (): boolean => {
    check();
    clearTimeout(expiry);
    observer.disconnect();
    over.abort();
    for (const animation of masks) animation.cancel();
    return held;
  };
  check();
  return await new Promise((drawn) => {
    setTimeout(drawn, DRAWING_MS, false);
    requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(() => drawn(true))));
  });
}

export function unmask(): boolean {
  const last = lift;
  lift = undefined;
  return last?.() ?? false;
}
