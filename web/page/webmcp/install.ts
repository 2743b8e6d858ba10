// Makes document.modelContext and navigator.modelContext work, whatever the browser has.
import { initializeWebMCPPolyfill } from "@mcp-b/webmcp-polyfill";
import { complete } from "./polyfill";
import { contextsOf, firstKey, type ModelContext, provide, shim } from "./shim";

export function installModelContext(): void {
  if (!globalThis.document || !globalThis.isSecureContext) return;
  const earlier = contextsOf(window);
  for (const context of earlier) shim(context);
  const context = earlier[0] ?? polyfill();
  if (!context || firstKey in document) return;
  provide(document, firstKey, context);
  const vacant = [document, navigator].filter((home) => earlier.length === 0 || !Reflect.get(home, "modelContext"));
  const assigned: Map<object, ModelContext> = new Map();
  for (const home of vacant) {
    // A page may assign a polyfill of its own, and then expects that one under both names.
    Reflect.defineProperty(home, "modelContext", {
      configurable: true,
      get: () => assigned.get(home) ?? [...assigned.values()][0] ?? context,
      set(theirs: ModelContext): void {
        assigned.set(home, theirs);
        shim(theirs);
        context.dispatchEvent?.(new Event("toolchange"));
      },
    });
  }
}

function polyfill(): ModelContext | undefined {
  // The polyfill names its class on window, where an app may have a ModelContext of its own.
  const before = Object.getOwnPropertyDescriptor(window, "ModelContext");
  if (before && !before.configurable) return undefined;
  // A page's own copy will stand back for this one, so this one has all that theirs could have had.
  initializeWebMCPPolyfill({ installTestingShim: true });
  if (before) Object.defineProperty(window, "ModelContext", before);
  else Reflect.deleteProperty(window, "ModelContext");
  const context: ModelContext = Reflect.get(document, "modelContext");
  complete(context as Required<ModelContext>);
  shim(context);
  return context;
}
