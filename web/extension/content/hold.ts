// From the agent's act until the user's next touch, the page does not leave for another origin.
// The service worker's fence would stop it too, but at the price of the page and what was typed in it.
import { redact, secretFields } from "../../page/forms/secrets";

let holding: AbortController | undefined;
let stopped: string = "";

export function hold(): void {
  stopped = "";
  holding?.abort();
  holding = new AbortController();
  const options = { capture: true, signal: holding.signal };
  const onTouch = (event: Event): void => {
    if (event.isTrusted) holding?.abort();
  };
  addEventListener("pointerdown", onTouch, options);
  addEventListener("keydown", onTouch, options);
  addEventListener("click", onClick, options);
  addEventListener("submit", onSubmit, options);
  navigation.addEventListener("navigate", onNavigate, options);
}

export function release(): void {
  holding?.abort();
}

/** The address that the page was kept from since `hold`, or "". */
export function held(): string {
  const secrets = [...document.forms].flatMap(secretFields).map((field) => field.value);
  return redact(stopped, secrets) as string;
}

function isForeign(address: string): boolean {
  return URL.parse(address, document.baseURI)?.origin !== location.origin;
}

function onNavigate(event: NavigateEvent): void {
  if (!isForeign(event.destination.url)) return;
  stopped = event.destination.url;
  event.preventDefault();
}

function onClick(event: MouseEvent): void {
  if (event.isTrusted) return void holding?.abort();
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (link) keepInTab(link, "target", link.href);
}

function onSubmit({ target, submitter }: SubmitEvent): void {
  const form = target as HTMLFormElement;
  const action = submitter?.getAttribute("formaction") ?? Element.prototype.getAttribute.call(form, "action") ?? "";
  if (submitter?.hasAttribute("formtarget")) keepInTab(submitter, "formtarget", action);
  else keepInTab(form, "target", action);
}

/** A new window is out of the agent's reach, and a frame is outside the fence. Both become this tab, for this once. */
function keepInTab(element: Element, attribute: string, address: string): void {
  const own = element.getAttribute(attribute);
  const target = own ?? document.querySelector("base[target]")?.getAttribute("target");
  if (!target || target === "_self" || (target !== "_blank" && !isForeign(address))) return;
  element.setAttribute(attribute, "_self");
  setTimeout(() => (own === null ? element.removeAttribute(attribute) : element.setAttribute(attribute, own)));
}
