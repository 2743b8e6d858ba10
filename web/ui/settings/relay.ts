import { signal } from "@preact/signals";

/** A message waits this long, in milliseconds, for a relay that does not answer. */
const PATIENCE = 5000;

/** A provider whose key the relay holds. */
export interface Relayed {
  id: string;
  name: string;
  baseURL: string;
  model?: string;
}

/** The secret that web/index.html took from the printed address. Another tab may have brought a newer one. */
function secretFor(url: URL): string {
  try {
    return (url.origin === location.origin && localStorage.getItem("tabkeel-relay-secret")) || "";
  } catch {
    return ""; // The page may not use storage.
  }
}

async function offersAt(address: string): Promise<Relayed[] | "locked"> {
  const url = new URL(address, document.baseURI);
  const secret = secretFor(url);
  const headers: HeadersInit = secret ? { Authorization: `Bearer ${secret}` } : {};
  const response = await fetch(url, { headers, cache: "no-store", signal: AbortSignal.timeout(PATIENCE) });
  const { providers, error } = (await response.json()) as { providers: Relayed[] | null; error?: { code: string } };
  if (error?.code === "wrong_secret") return "locked";
  if (!response.ok || providers === undefined) throw new Error("This is not a relay's list.");
  return (providers ?? []).map((provider) => ({ ...provider, baseURL: new URL(provider.baseURL, url).href }));
}

/** What the server behind the `relay` attribute offers. */
export class Relay {
  readonly providers = signal<Relayed[]>([]);
  /** The relay's address, if it gave no list. */
  readonly silent = signal("");
  /** The relay wants the secret in the address that it printed. */
  readonly locked = signal(false);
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
      this.locked.value = providers === "locked";
      this.providers.value = Array.isArray(providers) ? providers : [];
    });
    return true;
  }

  /** The API key for a base URL: the relay's secret if it is one of the relay's, and otherwise "". */
  keyFor(baseURL: string): string {
    const relay = this.#address && URL.parse(this.#address, document.baseURI);
    return relay && baseURL.startsWith(`${relay.href.replace(/\/$/, "")}/`) ? secretFor(relay) : "";
  }
}
