// The elements that a style sheet makes show something while the pointer is over them.

const HOVERED = /((?:\\.|[^\s>+~,()\\]|\([^()]*\))+?):hover/;
/** A comma that is in no brackets. */
const BETWEEN_SELECTORS = /,(?![^(]*\))/;
const SHOWING = ["display", "visibility", "opacity", "max-height"];

interface Reveal {
  trigger: string;
  shown: string;
}

const known: WeakMap<CSSStyleSheet, { rules: number; reveals: Reveal[] }> = new WeakMap();

export function revealersIn(root: Document | ShadowRoot): Element[] {
  return [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(revealsOf).flatMap(({ trigger, shown }) => {
    try {
      return [...root.querySelectorAll(shown)].flatMap((part) => {
        if (part.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && part.clientHeight) return [];
        const before = part.previousElementSibling;
        return (before?.matches(trigger) ? before : part.parentElement?.closest(trigger)) ?? [];
      });
    } catch {
      // Not every selector is still one without its :hover.
      return [];
    }
  });
}

function revealsOf(sheet: CSSStyleSheet): Reveal[] {
  try {
    const rules = sheet.cssRules.length;
    if (known.get(sheet)?.rules !== rules) known.set(sheet, { rules, reveals: revealsAmong(sheet.cssRules, "") });
  } catch {
    // A sheet of another origin cannot be read.
  }
  return known.get(sheet)?.reveals ?? [];
}

function revealsAmong(rules: CSSRuleList, outer: string): Reveal[] {
  return ([...rules] as CSSStyleRule[]).flatMap(({ selectorText, style, cssRules }) => {
    const selector = selectorText?.replaceAll("&", `:is(${outer})`) ?? outer;
    const inner = cssRules?.length ? revealsAmong(cssRules, selector) : [];
    if (!style || !selector.includes(":hover")) return inner;
    if (SHOWING.every((name) => /^(|none|hidden|0)$/.test(style.getPropertyValue(name)))) return inner;
    const own = selector.split(BETWEEN_SELECTORS).flatMap((one) => {
      const trigger = HOVERED.exec(one)?.[1];
      return trigger && /:hover\S*\s+\S/.test(one) ? { trigger, shown: one.replace(/(?<!\\):hover/g, "") } : [];
    });
    return [...own, ...inner];
  });
}
