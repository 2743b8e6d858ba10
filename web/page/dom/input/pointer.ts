// Clicks with the events that a person would cause, which is what frameworks listen to.

/** Gives the fields for which the browser then refused to send a form. */
export function click(element: HTMLElement): HTMLInputElement[] {
  const invalid: HTMLInputElement[] = [];
  const root = element.getRootNode();
  const note = (event: Event): void => void invalid.push(event.target as HTMLInputElement);
  root.addEventListener("invalid", note, true);
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const view = element.ownerDocument.defaultView ?? self;
  const at = { bubbles: true, cancelable: true, composed: true, view, clientX: x + width / 2, clientY: y + height / 2 };
  const pointer = { ...at, pointerId: 1, pointerType: "mouse", isPrimary: true };
  element.dispatchEvent(new view.PointerEvent("pointerdown", { ...pointer, buttons: 1 }));
  if (element.dispatchEvent(new view.MouseEvent("mousedown", { ...at, buttons: 1, detail: 1 }))) element.focus();
  element.dispatchEvent(new view.PointerEvent("pointerup", pointer));
  element.dispatchEvent(new view.MouseEvent("mouseup", { ...at, detail: 1 }));
  element.dispatchEvent(new view.PointerEvent("click", { ...pointer, detail: 1 }));
  root.removeEventListener("invalid", note, true);
  return invalid;
}
