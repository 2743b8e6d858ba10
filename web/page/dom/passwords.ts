// A show button turns a password into text, or swaps the field for another. A field that ever was one
// must stay one, and a browser does not tell, so the page is watched from the start.

type Field = HTMLInputElement | HTMLTextAreaElement;

export interface Passwords {
  /** Whether a field is or was a password, or has taken the place of one. */
  has(field: Field): boolean;
  /** A text without what one of them holds, or held when it was removed. */
  hideIn(text: string): string;
  /** Whether a field was there before the watch began, so that its past is not known. */
  missed(field: Field): boolean;
}

/** The loader and the modules that read the page are bundled apart, and share one watch. */
const KEY: symbol = Symbol.for("tabkeel.passwords.1");
/** A shorter value is in other fields and texts by chance. */
const MIN_LENGTH: number = 4;
/** A shorter value may be a word, and hiding each use of it in a sentence would tell which. */
const MIN_LENGTH_IN_TEXT: number = 12;
/** How many fields around a pressed element are looked at, so that a click on a large form stays quick. */
const MAX_NEARBY: number = 20;

/** Starts the watch of this document, unless it is running. */
export function watchPasswords(): Passwords {
  if (!(KEY in globalThis)) Object.defineProperty(globalThis, KEY, { value: new Watch() });
  return Reflect.get(globalThis, KEY);
}

class Watch implements Passwords {
  #ever: WeakSet<Node> = new WeakSet();
  #missed: WeakSet<Node> = new WeakSet();
  #roots: WeakSet<Node> = new WeakSet();
  #present: Set<Field> = new Set();
  #names: Set<string> = new Set();
  #parents: WeakSet<Node> = new WeakSet();
  #removedValues: Set<string> = new Set();
  #observer: MutationObserver = new MutationObserver((changes) => this.#take(changes));

  constructor() {
    this.#watch(document, document.readyState !== "loading");
  }

  has(field: Field): boolean {
    this.#take(this.#observer.takeRecords());
    if (this.#ever.has(field)) return true;
    const names = namesOf(field);
    const inItsPlace = names.length
      ? names.some((name) => this.#names.has(name))
      : this.#parents.has(field.parentNode ?? field);
    if (field.type === "password" || isMasked(field)) this.#note(field);
    else if (inItsPlace || this.#holds(field.value)) this.#ever.add(field);
    return this.#ever.has(field);
  }

  hideIn(text: string): string {
    if (this.#holds(text.trim())) return "[hidden]";
    if (text.length < MIN_LENGTH_IN_TEXT) return text;
    const values = [...this.#removedValues, ...Array.from(this.#present, ({ value }) => value)];
    return values
      .filter(({ length }) => length >= MIN_LENGTH_IN_TEXT)
      .sort((a, b) => b.length - a.length)
      .reduce((rest, value) => rest.replaceAll(value, "[hidden]"), text);
  }

  #holds(text: string): boolean {
    if (text.length < MIN_LENGTH) return false;
    for (const field of this.#present) if (field.value === text) return true;
    return this.#removedValues.has(text);
  }

  missed(field: Field): boolean {
    return this.#missed.has(field);
  }

  #watch(root: Document | ShadowRoot | null | undefined, late: boolean): void {
    if (!root || this.#roots.has(root)) return;
    this.#roots.add(root);
    this.#observer.observe(root, {
      subtree: true,
      childList: true,
      attributeFilter: ["type"],
      attributeOldValue: true,
    });
    // No observer hears of a frame's new document, or of a shadow root that an element gets later.
    for (const type of ["load", "pointerdown", "keydown", "click", "input"]) {
      root.addEventListener(type, this.#reached, { capture: true, passive: true });
    }
    for (const element of root.querySelectorAll("*")) this.#visit(element, late);
  }

  #reached = (event: Event): void => {
    const path = (event.composedPath() as Element[]).filter((node) => node.nodeType === Node.ELEMENT_NODE);
    for (const node of path) this.#visit(node, false);
    // A show button may lie beside a component that holds the field.
    for (const node of event.type === "click" ? path.slice(0, 4) : []) {
      for (const near of Element.prototype.querySelectorAll.call(node, ":scope > *")) this.#visit(near, false);
    }
    // No observer hears of a style either, so a field that one masks is noted before a press can reveal it.
    for (const node of ["pointerdown", "click"].includes(event.type) ? path.slice(0, 4) : []) {
      const fields = Element.prototype.querySelectorAll.call(node, "input, textarea") as NodeListOf<Field>;
      if (fields.length > MAX_NEARBY) break;
      for (const field of fields) if (isMasked(field)) this.#note(field);
    }
  };

  #visit(element: Element, late: boolean): void {
    if (element.localName === "input") {
      if ((element as Field).type === "password") this.#note(element as Field);
      else if (late) this.#missed.add(element);
    } else if (element.localName === "iframe") this.#watch((element as HTMLIFrameElement).contentDocument, late);
    // A form's field named "shadowRoot" would pass for one.
    else if (element.localName !== "form" && element.localName !== "tabkeel-agent")
      this.#watch(element.shadowRoot, late);
  }

  #take(changes: MutationRecord[]): void {
    for (const { target, oldValue, addedNodes } of changes) {
      const field = target as Field;
      if (field.localName === "input" && [field.type, oldValue?.toLowerCase()].includes("password")) this.#note(field);
      for (const node of addedNodes as NodeListOf<Element>) {
        if (node.nodeType !== Node.ELEMENT_NODE) continue;
        this.#visit(node, false);
        for (const inner of Element.prototype.querySelectorAll.call(node, "*")) this.#visit(inner, false);
      }
    }
    for (const field of this.#present) {
      if (field.isConnected) continue;
      this.#present.delete(field);
      this.#removedValues.add(field.value);
    }
  }

  #note(field: Field): void {
    this.#ever.add(field);
    this.#present.add(field);
    if (field.parentNode) this.#parents.add(field.parentNode);
    for (const name of namesOf(field)) this.#names.add(name);
  }
}

/** Whether a style draws the field's text as dots. */
function isMasked(field: Field): boolean {
  return !["none", ""].includes(getComputedStyle(field).getPropertyValue("-webkit-text-security"));
}

/** What a field that replaces this one would share with it. */
function namesOf({ id, name, labels, ariaLabel, placeholder }: Field): string[] {
  const label = (ariaLabel || labels?.[0]?.textContent || placeholder).trim();
  return Object.entries({ id, name, label }).flatMap(([kind, text]) => (text ? `${kind} ${text}` : []));
}
