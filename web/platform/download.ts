import { requireBuild } from "./build";
import { failure, messageOf } from "./failure";
import { servingHint } from "./load";

/** Fetches a file that is handed to the sandbox, which has no network of its own. */
export async function download(url: URL, init: RequestInit, hint: string = servingHint): Promise<ArrayBuffer> {
  try {
    const response = await fetch(url, init);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await response.arrayBuffer();
  } catch (thrown) {
    // The query may hold a token.
    throw failure("unavailable", `Tabkeel could not load ${url.origin}${url.pathname} (${messageOf(thrown)}).`, hint);
  }
}

/** The source of one of the modules that lie beside the loader, to run in a sandbox. */
export async function downloadScript(base: string, name: string, signal: AbortSignal): Promise<string> {
  const source = new TextDecoder().decode(await download(new URL(name, base), { signal }));
  requireBuild(name, /tabkeelBuild="([^"]+)"/.exec(source)?.[1]);
  return source;
}
