import { Cell } from "./cell";

/** A message waits this long, in milliseconds, for a relay that does not answer. */
const PATIENCE = 5000;

/** A provider whose key the relay holds. */
export interface Relayed {
  id: string;
  name: string;
  baseURL: string;
  model?: string;
}

async function offersAt(address: string): Promise<Relayed[]> {
  const url = new URL(address, document.baseURI);
  const response = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(PATIENCE) });
  const { providers } = (await response.json()) as { providers: Relayed[] | null };
  if (!response.ok || providers === undefined) throw new Error("This is not a relay's list.");
  return (providers ?? []).map((provider) => ({ ...provider, baseURL: new URL(provider.baseURL, url).href }));
}

/** What the server behind the `relay` attribute offers. */
export class Relay {
  readonly providers = new Cell<Relayed[]>([]);
  /** The relay's address, if it gave no list. */
  readonly silent = new Cell("");
  /** Settles when the latest address has answered or failed. */
  ready: Promise<void> = Promise.resolve();
  #address = "";

  /** Asks the relay at an address, and reports whether that is a new one. */
  use(address: string): boolean {
    if (address === this.#address) return false;
    this.#address = address;
    this.ready = this.ready.then(async () => {
      const providers = address ? await offersAt(address).catch(() => undefined) : [];
      this.silent.value = providers ? "" : address;
      this.providers.value = providers ?? [];
    });
    return true;
  }
}
