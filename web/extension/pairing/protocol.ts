// What a paired page and the extension say to each other. The page posts a call to its own window,
// with a port for the answer. Anything that it then sends on that port withdraws the call.
import type { Fetched } from "../../sdk/web";

/** The `type` of a call, and the name of the port that carries it on to the service worker. */
export const CALL = "tabkeel-pairing:call";

/** The extension posts this to a page when its pairing begins or ends. */
export const CHANGED = "tabkeel-pairing:changed";

export interface Call {
  type: typeof CALL;
  method: "granted" | "fetch" | "searchTemplate";
  argument?: unknown;
}

export interface Answer {
  result?: unknown;
  error?: { code: string; message: string; hint: string };
}

/** Chrome's messages are JSON, so a body travels as base64. */
export type SentPage = Omit<Exclude<Fetched, { redirect: string }>, "body"> & { body?: string };
