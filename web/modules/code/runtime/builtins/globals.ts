// Makes a Worker's global object look like Node's. Libraries choose their way by what they find on it.
import type { EventLoop } from "../loop";
import { Buffer } from "./buffer";
import { lacking, limits, noNetwork } from "./limits";
import { nodeVersion } from "./process";

const workerOnly: string = `self importScripts postMessage close name location onmessage onmessageerror onerror
  onunhandledrejection onrejectionhandled isSecureContext crossOriginIsolated indexedDB caches fonts scheduler reportError
  requestAnimationFrame cancelAnimationFrame createImageBitmap trustedTypes WorkerGlobalScope DedicatedWorkerGlobalScope
  WorkerLocation WorkerNavigator Worker XMLHttpRequest EventSource FileReader FileList ImageData OffscreenCanvas
  Notification onrtctransform webkitRequestFileSystem webkitRequestFileSystemSync webkitResolveLocalFileSystemURL
  webkitResolveLocalFileSystemSyncURL`;
/** These come from EventTarget.prototype, which stays as it is, so they can only be covered. */
const inherited: string[] = ["addEventListener", "removeEventListener", "dispatchEvent"];

export function installGlobals(process: NodeJS.Process, console: object, loop: EventLoop): void {
  const { fetch } = globalThis;
  const navigator = {
    userAgent: `Node.js/${Number.parseInt(nodeVersion, 10)}`,
    platform: "linux",
    language: "en-US",
    languages: ["en-US"],
    hardwareConcurrency: 1,
  };
  for (let owner = globalThis; owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const name of workerOnly.split(/\s+/)) Reflect.deleteProperty(owner, name);
  }
  const define = (values: object, enumerable: boolean): void => {
    for (const [name, value] of Object.entries(values)) {
      Object.defineProperty(globalThis, name, { value, enumerable, writable: true, configurable: true });
    }
  };
  define(Object.fromEntries(inherited.map((name) => [name, undefined])), false);
  define({ process, console, Buffer, ...lacking("globalThis", "WebSocket", noNetwork) }, false);
  define({ ...loop.timers, global: globalThis, navigator, performance, crypto, fetch: closed(fetch) }, true);
  // A page that is not isolated lacks only the name, which packages use as they load.
  const shared = new WebAssembly.Memory({ shared: true, initial: 0, maximum: 0 });
  define({ SharedArrayBuffer: shared.buffer.constructor }, false);
  // In Node these are the global object's own, and work whatever `this` is.
  for (const name of ["queueMicrotask", "structuredClone", "atob", "btoa"] as const) {
    define({ [name]: globalThis[name].bind(globalThis) }, true);
  }
  // The loop sees `arrayBuffer` at work, and nothing of the browser's own stream.
  Blob.prototype.stream = function stream(): ReadableStream<Uint8Array<ArrayBuffer>> {
    const start = async (controller: ReadableByteStreamController): Promise<void> => {
      if (this.size > 0) controller.enqueue(new Uint8Array(await this.arrayBuffer()));
      controller.close();
    };
    return new ReadableStream({ type: "bytes", start });
  };
  Object.defineProperty(globalThis, Symbol.toStringTag, { value: "global", configurable: true });
}

/** It is the frame's policy that refuses a request. This says why, and remembers it. */
function closed(fetch: typeof globalThis.fetch): typeof globalThis.fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    request.signal.throwIfAborted();
    const limit = limits.met("fetch", noNetwork);
    return fetch(request).catch(() => Promise.reject(limit));
  };
}
