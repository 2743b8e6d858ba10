import { signal } from "@preact/signals";
import { createStore, del, get, keys, set, type UseStore } from "idb-keyval";
import { t } from "../i18n/language";

const KEYS: UseStore = createStore("tabkeel-panel-keys", "keys");
const VERSION = 1;

interface Sealed {
  version: number;
  /** Scripts can use it, but cannot read its bytes. */
  lock: CryptoKey;
  iv: Uint8Array<ArrayBuffer>;
  ciphertext: ArrayBuffer;
}

export interface KnownKey {
  address: string;
  /** It is stored, and outlives the page. */
  kept: boolean;
}

/** With the address authenticated, a record that is filed under another one does not open. */
function cipher(iv: Uint8Array<ArrayBuffer>, address: string): AesGcmParams {
  return { name: "AES-GCM", iv, additionalData: new TextEncoder().encode(address) };
}

/** The API keys that the user typed, each for the one address that it was typed for. */
export class Keys {
  readonly known = signal<KnownKey[]>([]);
  readonly #panel: string;
  /** The keys that last as long as the page. A kept key is not here, so another tab can forget it. */
  readonly #held = new Map<string, string>();

  constructor(panel: string) {
    this.#panel = panel;
  }

  /** How long a key lasts that is not kept, in the user's words. */
  heldFor(): string {
    return t("Until you leave this page");
  }

  /** The key for an address, or "" if there is none that opens. */
  async get(address: string): Promise<string> {
    return this.#held.get(address) ?? this.#open(address).catch(() => "");
  }

  /** If the key cannot be kept, this rejects and the key still lasts as long as the page. */
  async set(address: string, key: string, keep: boolean): Promise<void> {
    this.#held.set(address, key);
    try {
      if (keep) {
        await this.#seal(address, key);
        this.#held.delete(address);
      } else {
        await this.#erase(address);
      }
    } finally {
      await this.refresh();
    }
  }

  async forget(address: string): Promise<void> {
    this.#held.delete(address);
    await this.#erase(address);
    await this.refresh();
  }

  async refresh(): Promise<void> {
    const kept = (await this.#stored()).filter((address) => !this.#held.has(address));
    this.known.value = [
      ...kept.map((address) => ({ address, kept: true })),
      ...[...this.#held.keys()].map((address) => ({ address, kept: false })),
    ];
  }

  async #stored(): Promise<string[]> {
    try {
      const names = await keys<[string, string]>(KEYS);
      return names.flatMap(([panel, address]) => (panel === this.#panel ? [address] : []));
    } catch {
      return []; // The page may not use storage.
    }
  }

  async #erase(address: string): Promise<void> {
    if (!(await this.#stored()).includes(address)) return;
    await del([this.#panel, address], KEYS);
  }

  async #seal(address: string, key: string): Promise<void> {
    const lock = await crypto.subtle.generateKey({ name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]);
    const iv = crypto.getRandomValues(new Uint8Array(12));
    const ciphertext = await crypto.subtle.encrypt(cipher(iv, address), lock, new TextEncoder().encode(key));
    const sealed: Sealed = { version: VERSION, lock, iv, ciphertext };
    await set([this.#panel, address], sealed, KEYS);
  }

  async #open(address: string): Promise<string> {
    const sealed: Sealed | undefined = await get([this.#panel, address], KEYS);
    if (sealed?.version !== VERSION) return "";
    return new TextDecoder().decode(
      await crypto.subtle.decrypt(cipher(sealed.iv, address), sealed.lock, sealed.ciphertext),
    );
  }
}
