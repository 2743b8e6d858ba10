const downloadMinutes = 3;

export async function compile(url: string): Promise<WebAssembly.Module> {
  const response = await fetch(url, { signal: AbortSignal.timeout(downloadMinutes * 60_000) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  // Streaming compiles during the download and is cached, but insists on a type that some hosts do not send.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** The runtime, or why it cannot be had. Without either, its thread should load it. */
export type Compiled = WebAssembly.Module | Error | undefined;

/** Compiles the runtime once for all of a page's agents. A failure is not kept. */
export function sharedRuntime(base: string): () => Promise<Compiled> {
  let shared: Promise<Compiled> | undefined;
  const failed = (thrown: Error): Compiled => {
    shared = undefined;
    // A Worker may have a CSP of its own, which allows what the page's does not.
    return thrown.name === "TypeError" || thrown.name === "CompileError" ? undefined : new Error(thrown.message);
  };
  return () => (shared ??= compile(new URL("tabkeel.wasm", base).href).catch(failed));
}
