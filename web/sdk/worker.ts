import { type Boot, boot } from "./thread";

function next<Data>(): Promise<Data> {
  return new Promise((resolve) => {
    self.onmessage = self.onmessageerror = ({ data }: MessageEvent): void => resolve(data);
  });
}

// A Worker that is killed sends no event, but the browser frees its locks. The page waits for this one.
const alive = `tabkeel:worker/${Math.random()}`;
navigator.locks?.request(alive, () => new Promise(() => postMessage(alive))).catch(() => {});

function offer(module: WebAssembly.Module): void {
  try {
    postMessage(module);
  } catch {
    // Where a module cannot be handed over, the next Worker compiles its own.
  }
}

void next<Boot>().then(async (given) => boot(given, (await next<WebAssembly.Module | null>()) ?? undefined, offer));
