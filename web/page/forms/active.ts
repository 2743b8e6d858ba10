// Shows which form the agent has filled.

// The layer lets any rule of the page's win. An adopted sheet needs no 'unsafe-inline'.
const css = `@layer tabkeel {
  [data-tabkeel-active] { outline: 2px dashed var(--tabkeel-accent, #178a9c); outline-offset: 6px; }
}`;

/** Returns what takes the mark away again. */
export function markActive(form: HTMLFormElement, view: Window, waits: boolean): () => void {
  const root = form.getRootNode() as Document | ShadowRoot;
  // A document adopts only sheets of its own window.
  const sheet = new (view as typeof window).CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  form.setAttribute("data-tabkeel-active", waits ? "waiting" : "submitting");
  if (waits) form.scrollIntoView({ block: "nearest" });
  return (): void => {
    form.removeAttribute("data-tabkeel-active");
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}
