// All that a page pays for until the agent is used.
import { watchListeners } from "../page/dom/listeners";
import { watchPasswords } from "../page/dom/passwords";
import { installModelContext } from "../page/webmcp/install";
import { load } from "../platform/load";
import type { Agent } from "./agent";
import type { CreateOptions } from "./create-options";
import { defineElement } from "./element";

export interface Tabkeel {
  /** Starts an agent. */
  create(options?: CreateOptions): Promise<Agent>;
}

/** `base` is the loader's own URL; the other files lie beside it. */
export function install(base: string): Tabkeel {
  const create = async (options?: CreateOptions): Promise<Agent> =>
    (await load<typeof import("./client")>(base, "client.js")).create(base, options);
  installModelContext();
  if (globalThis.document) {
    watchPasswords();
    watchListeners();
  }
  defineElement(base, create);
  return { create };
}
