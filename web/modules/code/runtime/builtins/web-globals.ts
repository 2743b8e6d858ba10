// Node's modules go on working when a program replaces or deletes these, as a DOM does.
export const { ReadableStream, TextDecoder, TextEncoder, URL, URLSearchParams } = globalThis;
export const structuredClone: typeof globalThis.structuredClone = globalThis.structuredClone.bind(globalThis);
