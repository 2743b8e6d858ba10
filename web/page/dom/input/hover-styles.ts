// No event from a script makes :hover match. So the page's own rules are widened to take a mark as well, in place,
// which keeps their order, layers, conditions and weight.

export const HOVER_MARK = "data-tabkeel-hover";
const HOVER = /(?<!\\):hover(?![\w-])/g;

const widened: Map<CSSStyleRule, string> = new Map();
let marked: Element[] = [];

/** Styles these elements as hovered, and no others. With none, the page is as it was. */
export function styleAsHovered(elements: Element[]): void {
  const roots = new Set(elements.flatMap((element) => [element.getRootNode(), element.shadowRoot ?? []].flat()));
  for (const root of roots as Set<Partial<DocumentOrShadowRoot>>) {
    for (const sheet of [...(root.styleSheets ?? []), ...Array.from(root.adoptedStyleSheets ?? [])]) widenSheet(sheet);
  }
  if (elements.length === 0) {
    for (const [rule, selector] of widened) rule.selectorText = selector;
    widened.clear();
  }
  // An editor would take a new attribute in its text for an edit.
  const wanted = widened.size > 0 ? elements.filter((element) => !element.parentElement?.isContentEditable) : [];
  for (const element of marked) if (!wanted.includes(element)) element.removeAttribute(HOVER_MARK);
  for (const element of wanted) element.toggleAttribute(HOVER_MARK, true);
  marked = wanted;
}

function widenSheet(sheet: CSSStyleSheet): void {
  try {
    widen(sheet.cssRules);
  } catch (thrown) {
    // The rules of another origin's sheet cannot be read.
    if ((thrown as Error).name !== "SecurityError") throw thrown;
  }
}

function widen(rules: CSSRuleList): void {
  for (const rule of rules as Iterable<CSSRule> as Iterable<CSSStyleRule & Partial<CSSImportRule>>) {
    const selector: string | undefined = rule.selectorText;
    if (selector?.includes(":hover") && !selector.includes(HOVER_MARK)) {
      widened.set(rule, selector);
      rule.selectorText = selector.replace(HOVER, `:is(:hover, [${HOVER_MARK}])`);
    }
    if (rule.styleSheet) widenSheet(rule.styleSheet);
    if (rule.cssRules) widen(rule.cssRules);
  }
}
