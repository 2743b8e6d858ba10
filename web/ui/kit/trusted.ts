/**
 * Wraps the handler of a control that grants something. A click made by a script does not count,
 * and neither does the second click of a double click, which may land on the next question.
 */
export function trusted(action: () => unknown): (event: MouseEvent) => void {
  return (event) => {
    event.preventDefault();
    if (event.isTrusted && event.detail <= 1) action();
  };
}

/** Keeps a held key from pressing the button that takes the place of the one it pressed. */
export function ignoreHeldKey(event: KeyboardEvent): void {
  if (event.repeat && event.key === "Enter" && event.target instanceof HTMLButtonElement) event.preventDefault();
}
