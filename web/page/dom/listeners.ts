// A browser does not tell which elements have listeners, so they are noted as the page adds them. The notes
// stay among the page's scripts and are asked for by events, which also reach an extension's isolated world.

/** What an element listens for, as bits. */
export const PRESS = 1;
export const HOVER = 2;
export const DROP = 4;
export const WHEEL = 8;

const KINDS: Map<string, number> = new Map([
  ...["click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup"].map(kind(PRESS)),
  ...["mouseenter", "mouseover", "pointerenter", "pointerover"].map(kind(HOVER)),
  ...["drop", "dragover"].map(kind(DROP)),
  ...["wheel"].map(kind(WHEEL)),
]);
/** An element that listens for this many of them does so for all that it holds. */
const DELEGATING = 10;
const KEY: symbol = Symbol.for("tabkeel.listeners.1");
const ASK = "tabkeel-listeners-ask";
const TELL = "tabkeel-listeners-tell";

type Realm = typeof globalThis;
type Options = boolean | AddEventListenerOptions | undefined;
/** By type and phase, each with the signal that removes it. */
type Added = Map<string, Map<unknown, AbortSignal | undefined>>;

const added: WeakMap<EventTarget, Added> = new WeakMap();

function kind(bit: number): (type: string) => [string, number] {
  return (type) => [type, bit];
}

/** Starts the watch of this document and its frames, unless it is running. */
export function watchListeners(): void {
  if (KEY in EventTarget.prototype) return;
  watch(globalThis);
  // A frame keeps its first window for a document of this origin, so the watch is there before its scripts.
  const frames = document.getElementsByTagName("iframe");
  new MutationObserver(() => {
    for (const frame of globalThis.length ? frames : []) enter(frame);
  }).observe(document, { childList: true, subtree: true });
}

/** The elements of a document that listen. It is the page's claim, and only decides what gets a ref. */
export function listenersIn(page: Document): Map<EventTarget, number> {
  const found: Map<EventTarget, number> = new Map();
  const hear = (event: Event): void => void found.set(event.composedPath()[0], (event as UIEvent).detail);
  const unanswered = (): boolean => page.dispatchEvent(new Event(ASK, { cancelable: true }));
  page.addEventListener(TELL, hear, true);
  if (unanswered() && page.defaultView) {
    watch(page.defaultView);
    unanswered();
  }
  page.removeEventListener(TELL, hear, true);
  return found;
}

function enter(frame: HTMLIFrameElement): void {
  const realm = frame.contentDocument?.defaultView;
  if (realm && !(KEY in realm.EventTarget.prototype)) watch(realm);
}

function watch(realm: Realm): void {
  realm.addEventListener(ASK, answer, true);
  const { prototype } = realm.EventTarget;
  // A page may have frozen it.
  if (KEY in prototype || !Reflect.defineProperty(prototype, KEY, { value: true })) return;
  for (const method of ["addEventListener", "removeEventListener"] as const) {
    const apply = (original: () => void, target: EventTarget, args: [string, unknown, Options]): void => {
      Reflect.apply(original, target, args);
      if (target && args[1] && KINDS.has(args[0])) note(target, method === "addEventListener", ...args);
    };
    Reflect.set(prototype, method, new Proxy(prototype[method], { apply }));
  }
}

function note(target: EventTarget, adding: boolean, type: string, listener: unknown, options: Options): void {
  const { capture, signal } = typeof options === "object" ? (options ?? {}) : { capture: options, signal: undefined };
  const key = `${type} ${Boolean(capture)}`;
  const all: Added = added.get(target) ?? new Map();
  const some = all.get(key) ?? new Map();
  added.set(target, all.set(key, some));
  if (adding) some.set(listener, signal);
  else some.delete(listener);
}

function answer(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
  const tell = (root: ParentNode): void => {
    for (const element of root.querySelectorAll("*")) {
      const types = typesOf(element);
      let detail = 0;
      for (const type of types) detail |= KINDS.get(type) ?? 0;
      if (detail && types.size < DELEGATING) {
        EventTarget.prototype.dispatchEvent.call(element, new UIEvent(TELL, { detail, composed: true }));
      }
      if (element.localName === "iframe") enter(element as HTMLIFrameElement);
      else if (element.localName !== "form" && element.shadowRoot) tell(element.shadowRoot);
    }
  };
  tell(event.target as Document);
}

const HANDLERS: string[] = ["onclick", "ondblclick", "oncontextmenu", "onmousedown", "onpointerdown"].concat([
  "onmouseenter",
  "onmouseover",
  "ondrop",
]);

function typesOf(element: Element): Set<string> {
  const types: Set<string> = new Set();
  const take = (name: string, handler: unknown): void => {
    const type =
      handler &&
      name
        .replace(/^(on|[_$]+)/, "")
        .replace("Double", "dbl")
        .toLowerCase();
    if (KINDS.has(type as string)) types.add(type as string);
  };
  for (const [key, listeners] of added.get(element) ?? []) {
    if ([...listeners.values()].some((signal) => !signal?.aborted)) types.add(key.split(" ")[0]);
  }
  // Reading the property would compile the attribute, which a page's policy may forbid.
  const inline = Element.prototype.getAttributeNames.call(element);
  for (const name of HANDLERS) if (inline.includes(name) || Reflect.get(element, name)) types.add(name.slice(2));
  // A framework that listens at its root keeps each handler on the element, alone or among its props.
  for (const key of Object.keys(element)) {
    const value = /^[_$]/.test(key) && Object.getOwnPropertyDescriptor(element, key)?.value;
    if (!value) continue;
    take(key, value);
    if (Object.getPrototypeOf(value)?.constructor?.name !== "Object") continue;
    for (const name of Object.keys(value)) if (name.startsWith("on")) take(name, value[name]);
  }
  return types;
}
