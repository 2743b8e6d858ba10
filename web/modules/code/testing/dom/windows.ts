// Opens a window of either DOM, as the test runners do.

export type DomWindow = Window & typeof globalThis & Record<PropertyKey, unknown>;
export type DomOptions = Record<string, unknown>;

export interface Opened {
  window: DomWindow;
  /** The JSDOM object. */
  jsdom?: object;
}

interface VirtualConsole {
  sendTo(console: Console, options: object): void;
  forwardTo?(console: Console, options: object): void;
  on(event: "jsdomError", listener: (error: unknown) => void): void;
}

interface Jsdom {
  JSDOM: new (html: unknown, options: object) => { window: DomWindow };
  CookieJar: new () => object;
  ResourceLoader?: new (options: object) => object;
  VirtualConsole: new () => VirtualConsole;
}

type HappyDom = Record<"GlobalWindow" | "Window", new (options: object) => DomWindow>;

export function openJsdom(exports: unknown, options: DomOptions): Opened {
  const { JSDOM, CookieJar, ResourceLoader, VirtualConsole } = exports as Jsdom;
  const { html = "<!DOCTYPE html>", userAgent, cookieJar, console: _, ...rest } = options;
  const virtualConsole = new VirtualConsole();
  const forward = virtualConsole.forwardTo ?? virtualConsole.sendTo;
  forward.call(virtualConsole, console, { omitJSDOMErrors: true, jsdomErrors: "none" });
  virtualConsole.on("jsdomError", (error) => console.error(error));
  const jsdom = new JSDOM(html, {
    pretendToBeVisual: true,
    runScripts: "dangerously",
    virtualConsole,
    cookieJar: cookieJar ? new CookieJar() : undefined,
    resources: userAgent ? (ResourceLoader ? new ResourceLoader({ userAgent }) : { userAgent }) : undefined,
    ...rest,
  });
  return { window: jsdom.window, jsdom };
}

export function openHappyDom(exports: unknown, options: DomOptions): Opened {
  const { GlobalWindow, Window } = exports as HappyDom;
  const settings = { ...(options.settings as object), disableErrorCapturing: true };
  return { window: new (GlobalWindow ?? Window)({ ...options, console, settings }) };
}
