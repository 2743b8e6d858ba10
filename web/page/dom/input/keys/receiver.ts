// Which element gets the keys, and whether it may.
import { computeAccessibleName } from "dom-accessibility-api";
import { isField, isSecret } from "../../reach";
import { Refusal } from "../../refusal";
import { isWithheld, PANEL } from "../hit";

/** Where the page's focus was before it went to the panel, as it does for an approval, or a fill left its field. */
let resting: HTMLElement | undefined;

document.addEventListener(
  "focusout",
  (event) => {
    if (!inPanel(event.target) && inPanel(event.relatedTarget)) rest(event.composedPath()[0] as HTMLElement);
  },
  true,
);
for (const type of ["focusin", "pointerdown"]) {
  document.addEventListener(type, ({ target }) => inPanel(target) || rest(undefined), true);
}

function inPanel(target: EventTarget | null): boolean {
  return (target as Element | null)?.localName === PANEL;
}

export function rest(element: HTMLElement | undefined): void {
  resting = element;
}

/** The innermost element that has the focus, through open shadow roots and frames of this origin. */
export function focused(): HTMLElement {
  let element = document.activeElement ?? document.documentElement;
  while (!inPanel(element) && element.localName !== "form") {
    const inner = (element.shadowRoot ?? (element as HTMLIFrameElement).contentDocument)?.activeElement;
    if (!inner) break;
    element = inner;
  }
  return element as HTMLElement;
}

/** The element that a key with no ref goes to. It changes nothing. */
export function receiver(): HTMLElement {
  const element = focused();
  if (!inPanel(element) && element !== element.ownerDocument.body) return element;
  if (resting?.checkVisibility()) return resting;
  return element.ownerDocument.body;
}

export function takesKeys(element: HTMLElement): boolean {
  return !isWithheld(element) && !(isField(element) && isSecretField(element));
}

function isSecretField(field: HTMLInputElement): boolean {
  return field.type === "password" || isSecret(field, computeAccessibleName(field));
}

/** Throws unless the agent may send keys to the element. */
export function checkReceiver(element: HTMLElement): void {
  if (!takesKeys(element)) {
    throw new Refusal(
      "denied",
      "The focus is in a field that only the user can use.",
      "Give the ref of another element, or ask the user.",
    );
  }
  if (element.localName === "iframe") {
    throw new Refusal("conflict", "The focus is in a frame of another origin.", "Give the ref of an element.");
  }
}
