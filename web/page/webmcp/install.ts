// Makes document.modelContext and navigator.modelContext work, whatever the browser has.
import { initializeWebMCPPolyfill } from "@mcp-b/webmcp-polyfill";
import { modelContextOf, provide, shim } from "./shim";

export function installModelContext(): void {
  if (!globalThis.document || !globalThis.isSecureContext) return;
  if (!modelContextOf(window)) {
    const before = Object.getOwnPropertyDescriptor(window, "ModelContext");
    initializeWebMCPPolyfill();
    // The polyfill names its class on window, where an app may have a ModelContext of its own.
    if (before) Object.defineProperty(window, "ModelContext", before);
    else Reflect.deleteProperty(window, "ModelContext");
  }
  const context = modelContextOf(window);
  if (!context) return;
  shim(context);
  if (!("modelContext" in document)) provide(document, "modelContext", context);
  provide(navigator, "modelContext", context);
}
