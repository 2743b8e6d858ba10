// Calls between two scripts, over any channel. Neither end need trust the other.
import { type BirpcReturn, createBirpc } from "birpc";
import { messageOf } from "./failure";

/** The other end's functions. `name.asEvent(…)` sends at once, and waits for no answer. */
export type Remote<Functions extends object> = BirpcReturn<Functions, object>;

export interface Terms {
  /** Fails the open calls, and all later ones, with its reason. */
  closed?: AbortSignal;
  /** Hears of a message that is neither a call of an offered function nor an awaited answer. */
  onStray?(): void;
}

/**
 * Offers `functions`, in place of any that the channel offered before. Their arguments may be anything.
 * Of what a function throws only the message crosses, so no end can forge a failure's code.
 */
export function connect<Functions extends object>(
  channel: MessagePort | BroadcastChannel,
  functions: object = {},
  { closed, onStray }: Terms = {},
): Remote<Functions> {
  const post = channel.postMessage.bind(channel);
  let awaited = 0;
  // birpc would throw at a malformed message, and call what an object inherits.
  const fits = ({ t: type, m: name, a: args, e: error = "" }: Record<string, unknown>): boolean =>
    type === "q"
      ? typeof name === "string" && Object.hasOwn(functions, name) && Array.isArray(args)
      : type === "s" && awaited > 0 && typeof error === "string";
  const remote = createBirpc<Functions, object>(functions, {
    timeout: -1,
    post: (message) => closed?.aborted || post(message),
    on(hear) {
      channel.onmessage = ({ data }: MessageEvent): void => (fits(Object(data)) ? hear(data) : onStray?.());
    },
    serialize: (message) => (message.e ? { ...message, e: messageOf(message.e) || "It failed." } : message),
    deserialize: (message) => (message.t === "s" && message.e ? { ...message, e: new Error(message.e) } : message),
    onRequest(_, send) {
      closed?.throwIfAborted();
      awaited++;
      return send().finally(() => awaited--);
    },
    // A result that cannot be cloned fails its call.
    onGeneralError: (_, name) => name !== undefined,
  });
  closed?.addEventListener("abort", () => remote.$rejectPendingCalls(({ reject }) => reject(closed.reason)));
  return remote;
}
