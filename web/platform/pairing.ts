// What a paired page and the extension say to each other. The page posts a call to its own window,
// with a port for the answer. Anything that it then sends on that port withdraws the call.
import { failure, type Outcome } from "./failure";

/** The `type` of a call, and the name of the port that carries it on to the service worker. */
export const CALL = "tabkeel-pairing:call";

/** The `type` of a message that tells a page to ask again whether it is paired. */
export const CHANGED = "tabkeel-pairing:changed";

/** Rises when a call or an answer changes. An IDE and the extension are updated apart, so their builds need not match. */
export const PROTOCOL = 2;

export const updateHint: string = "Update both the extension and the IDE, and reload the page.";

/** `found` is the protocol that `who` speaks. The first had no number. */
export function requireProtocol(who: string, found: unknown): void {
  if (found === PROTOCOL) return;
  const other = typeof found === "number" ? found : 1;
  throw failure(
    "unavailable",
    `${who} speaks pairing protocol ${other}, and cannot work with ${PROTOCOL}.`,
    updateHint,
  );
}

export interface Call {
  type: typeof CALL;
  protocol: number;
  method: "granted" | "revokedAt" | "fetch" | "searchTemplate";
  argument?: unknown;
}

/** With `null`, the service worker stopped before it answered, and the call may be made again. */
export type Answer<Result = unknown> = (Outcome<Result> & { protocol: number }) | null;

const READ_TRIES = 3;

/** The service worker's own failures have a code. Chrome's, for one that stopped before it answered, have none. */
export function isLost(thrown: unknown): boolean {
  return !("code" in Object(thrown));
}

export async function retried<Result>(read: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await read();
    } catch (thrown) {
      if (!isLost(thrown)) throw thrown;
      if (tries === READ_TRIES) throw failure("failed", "The extension's service worker keeps stopping.", "Try again.");
      await new Promise((resolve) => setTimeout(resolve, 100 * tries));
    }
  }
}
