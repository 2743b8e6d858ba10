const downloadMinutes = 3;

export async function compile(url: string): Promise<WebAssembly.Module> {
  const response = await fetch(url, { signal: AbortSignal.timeout(downloadMinutes * 60_000) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  // Streaming compiles during the download and is cached, but insists on a type that some hosts do not send.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
