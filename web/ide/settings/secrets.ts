import { Keys } from "../../ui/settings/keys";
import type { Chosen } from "./stored";

export type Servers = NonNullable<Chosen["mcp"]>;

/** A secret opens only for the URL that it was typed for. */
function addressOf(url: string, id: string): string {
  return `${id} ${url}`;
}

function addressesIn(servers: Servers = []): string[] {
  return servers.flatMap(({ url, headers }) => Object.values(headers ?? {}).map((id) => addressOf(url, id)));
}

function mapHeaders(servers: Servers, change: (url: string, value: string) => Promise<string>): Promise<Servers> {
  return Promise.all(
    servers.map(async (server) => {
      const headers = await Promise.all(
        Object.entries(server.headers ?? {}).map(async ([name, value]) => [name, await change(server.url, value)]),
      );
      return { ...server, headers: Object.fromEntries(headers.filter(([, value]) => value)) };
    }),
  );
}

/** The values of MCP headers, encrypted as API keys are. */
export class Secrets {
  readonly #keys: Keys = new Keys("ide/mcp");

  /** Puts an id in the place of each value. */
  seal(servers: Servers): Promise<Servers> {
    return mapHeaders(servers, async (url, value) => {
      const id = crypto.randomUUID();
      await this.#keys.set(addressOf(url, id), value, true);
      return id;
    });
  }

  /** Puts the values back. A header whose value is gone is left out. */
  open(servers: Servers): Promise<Servers> {
    return mapHeaders(servers, (url, id) => this.#keys.get(addressOf(url, id)));
  }

  async forget(servers: Servers | undefined): Promise<void> {
    for (const address of addressesIn(servers)) await this.#keys.forget(address);
  }

  async forgetAll(): Promise<void> {
    await this.#keys.refresh();
    for (const { address } of this.#keys.known.value) await this.#keys.forget(address);
  }
}
