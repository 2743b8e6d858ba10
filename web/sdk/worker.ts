import type { Compiled } from "./compile";
import { type Boot, boot } from "./thread";

function next<Data>(): Promise<Data> {
  return new Promise((resolve) => {
    self.onmessage = self.onmessageerror = ({ data }: MessageEvent): void => resolve(data);
  });
}

// A Worker that is killed sends no event, but the browser frees its locks. The page waits for this one.
const alive = `tabkeel:worker/${Math.random()}`;
navigator.locks?.request(alive, () => new Promise(() => postMessage(alive))).catch(() => {});

void next<Boot>().then((given) => boot(given, next<Compiled>()));
