// What a paired page and the extension say to each other. The page posts a call to its own window,
// with a port for the answer. Anything that it then sends on that port withdraws the call.

/** The `type` of a call, and the name of the port that carries it on to the service worker. */
export const CALL = "tabkeel-pairing:call";

/** The `type` of a message that tells a page to ask again whether it is paired. */
export const CHANGED = "tabkeel-pairing:changed";

export interface Call {
  type: typeof CALL;
  method: "granted" | "revokedAt" | "fetch" | "searchTemplate";
  argument?: unknown;
}

export interface Answer {
  result?: unknown;
  /** Without a code, the service worker stopped before it answered, and the call may be made again. */
  error?: { code?: string; message: string; hint?: string };
}
