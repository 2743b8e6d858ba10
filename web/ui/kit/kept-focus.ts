import { useLayoutEffect } from "preact/hooks";

/** When the control in focus goes away, the keyboard stays in the panel instead of falling back to the page. */
export function useKeptFocus(panel: { current: HTMLElement | null }): void {
  useLayoutEffect(() => {
    const element = panel.current;
    if (!element) return;
    let focused: Element | undefined;
    element.addEventListener("focusin", (event) => {
      focused = event.target as Element;
    });
    element.addEventListener("focusout", ({ target }) =>
      setTimeout(() => {
        if (focused === target && focused.isConnected) focused = undefined;
      }),
    );
    const observer = new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = undefined;
      if (document.activeElement !== document.body) return;
      (element.querySelector("textarea") ?? element.querySelector<HTMLElement>(".view"))?.focus();
    });
    observer.observe(element, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, []);
}
