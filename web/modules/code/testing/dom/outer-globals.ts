// Under Node a DOM's own code runs outside the window that it makes, so neither the window's classes nor a test's fake
// timers reach it. Here there is one global object, so that code gets these in place of the globals of the same names.
export const {
  AbortController,
  Blob,
  // biome-ignore lint/suspicious/noShadowRestrictedNames: standing in for the global is the purpose.
  Date,
  URL,
  URLSearchParams,
  TextDecoder,
  TextEncoder,
  atob,
  btoa,
  clearImmediate,
  clearInterval,
  clearTimeout,
  performance,
  queueMicrotask,
  setImmediate,
  setInterval,
  setTimeout,
  structuredClone,
} = globalThis;
