// Gives the sandbox's global object a DOM. The DOM's code is loaded only here, so a file that wants none pays nothing.
import type { Node } from "../../runtime/node";
import type { NotRun } from "../runner";
import { type DomName, loadLibrary } from "./library";
import { type DomOptions, type DomWindow, type Opened, openHappyDom, openJsdom } from "./windows";

export interface DomRequest {
  name: DomName;
  /** The project's folder, whose own copy of the DOM is used if it has one. */
  root: string;
  /** The package that depends on the DOM, if the project itself does not: "jest-environment-jsdom". */
  through?: string;
  /** The runner, if it does not bring the DOM's package along. */
  runner?: string;
  /** For the DOM's constructor, with `html` and `userAgent` for jsdom. `url` is "http://localhost:3000" by default. */
  options?: DomOptions;
  /** The window is the global object, as under Jest. Otherwise it is laid over Node's globals, as under Vitest. */
  isGlobal?: boolean;
}

export interface Dom extends Opened {
  /** Set when another version runs in place of the project's. The runner reports it. */
  standIn?: NotRun;
}

const selves: string[] = ["window", "self", "top", "parent", "frames"];
/** The event loop counts Node's timers, and the rest is the same or better in Node. */
const alwaysNodes: RegExp =
  /^((set|clear)(Timeout|Interval|Immediate)|queueMicrotask|console|process|Buffer|global|globalThis|eval|constructor)$/;
const nodesUnderVitest: RegExp = /^(performance|crypto|atob|btoa|structuredClone|Text(En|De)coder|\w+Stream)$/;
/** jsdom has no fetch, so Node's stays, with the classes that it takes. */
const ofFetch: RegExp = /^(Headers|AbortController|AbortSignal|URL|URLSearchParams)$/;

export async function installDom(node: Node, request: DomRequest): Promise<Dom> {
  const { name, isGlobal } = request;
  const { exports, standIn } = await loadLibrary(node, request);
  const open = name === "jsdom" ? openJsdom : openHappyDom;
  const { window, jsdom } = open(exports, { url: "http://localhost:3000", ...request.options });

  const kept = [alwaysNodes, ...(isGlobal ? [] : [nodesUnderVitest]), ...(jsdom && !isGlobal ? [ofFetch] : [])];
  if (jsdom && !isGlobal) acceptNodeSignals(window);
  if (jsdom) throwUnheardErrors(window, node.process);
  for (const key of keysOf(window)) {
    if (!kept.some((names) => names.test(key)) && !selves.includes(key)) expose(window, key, isGlobal);
  }
  for (const key of selves) define(key, { value: globalThis, writable: true });
  Object.defineProperty(window.document, "defaultView", { get: () => globalThis, configurable: true });
  if (jsdom) passForWindow(window);
  return { window, jsdom, standIn };
}

function define(key: PropertyKey, descriptor: PropertyDescriptor): void {
  Object.defineProperty(globalThis, key, { configurable: true, ...descriptor });
}

function keysOf(window: object): Set<string> {
  const keys = new Set<string>();
  for (let owner = window; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const key of Object.getOwnPropertyNames(owner)) keys.add(key);
  }
  return keys;
}

function expose(window: DomWindow, key: string, isGlobal?: boolean): void {
  const own = Object.getOwnPropertyDescriptor(window, key);
  const enumerable = Boolean(own?.enumerable) && !key.startsWith("_");
  // The language's own globals are the same on both, and some cannot be redefined.
  if (own && "value" in own && key in globalThis && Object.is(own.value, Reflect.get(globalThis, key))) return;
  const value = own?.get ? undefined : window[key];
  if (typeof value === "function") {
    // A plain property, as a spy expects of a method.
    define(key, { value: /^[a-z]/.test(key) ? value.bind(window) : value, writable: true, enumerable });
    return;
  }
  const set = (value: unknown): void => {
    if (!Reflect.set(window, key, value) && !isGlobal) define(key, { value, writable: true, enumerable });
  };
  define(key, { get: () => window[key], set, enumerable, configurable: !isGlobal || own?.configurable !== false });
}

/** jsdom knows its objects by symbols, and gives `_globalProxy` wherever a page would see its window. */
function passForWindow(window: DomWindow): void {
  const marks = Object.getOwnPropertySymbols(window);
  // The newest versions know them by private fields, which no other object can be given.
  if (!marks.some(({ description }) => description === "impl")) return;
  for (const key of marks) define(key, { value: window[key] });
  Reflect.set(window, "_globalProxy", globalThis);
}

/** An error in a listener fails the run, unless the test listens for such errors itself. */
function throwUnheardErrors(window: DomWindow, process: NodeJS.Process): void {
  let listeners = 0;
  window.addEventListener("error", (event) => {
    if (listeners <= 0 && event.error != null) process.emit("uncaughtException", event.error);
  });
  for (const [method, step] of Object.entries({ addEventListener: 1, removeEventListener: -1 })) {
    const original = window[method] as (...values: unknown[]) => void;
    window[method] = (...values: unknown[]): void => {
      if (values[0] === "error") listeners = Math.max(0, listeners + step);
      original.apply(window, values);
    };
  }
}

function acceptNodeSignals(window: DomWindow): void {
  const { prototype } = window.EventTarget;
  const add = prototype.addEventListener;
  const NodeSignal = AbortSignal;
  prototype.addEventListener = function (this: EventTarget, type, listener, options): void {
    if (typeof options === "object" && options?.signal instanceof NodeSignal) {
      const controller = new window.AbortController();
      if (options.signal.aborted) controller.abort();
      options.signal.addEventListener("abort", () => controller.abort());
      options = { ...options, signal: controller.signal };
    }
    add.call(this, type, listener, options);
  };
}
