// A Worker has no modelContext, so there the stand-in's methods cross a MessagePort.
import { messageOf } from "../../sdk/failure";

const methods = ["getTools", "toolchange", "executeTool", "registerTools"] as const;

/** wasm/webmcp documents each method. */
export type StandIn = Record<(typeof methods)[number], (request: string, signal: AbortSignal) => Promise<string>>;

/** One without a method withdraws the request of its id. */
interface Request {
  id: number;
  method?: keyof StandIn;
  text: string;
}

interface Reply {
  id: number;
  text: string;
  failed: boolean;
}

/** Returns the port for `remoteStandIn`. */
export function serveStandIn(standIn: StandIn, closed: AbortSignal): MessagePort {
  const { port1: port, port2 } = new MessageChannel();
  const serving: Map<number, AbortController> = new Map();
  port.onmessage = async ({ data: { id, method, text } }: MessageEvent<Request>): Promise<void> => {
    if (!method) return serving.get(id)?.abort();
    const request = new AbortController();
    serving.set(id, request);
    const reply: Reply = await standIn[method](text, request.signal).then(
      (answer) => ({ id, text: answer, failed: false }),
      (thrown) => ({ id, text: messageOf(thrown), failed: true }),
    );
    serving.delete(id);
    port.postMessage(reply);
  };
  closed.addEventListener("abort", () => {
    for (const request of serving.values()) request.abort();
    port.close();
  });
  return port2;
}

export function remoteStandIn(port: MessagePort): StandIn {
  const waiting: Map<number, (reply: Reply) => void> = new Map();
  let lastId = 0;
  port.onmessage = ({ data: reply }: MessageEvent<Reply>): void => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  };
  const ask = (method: keyof StandIn, text: string, signal: AbortSignal): Promise<string> =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, (reply) => (reply.failed ? reject(new Error(reply.text)) : resolve(reply.text)));
      signal.addEventListener("abort", () => port.postMessage({ id, text: "" } satisfies Request));
      port.postMessage({ id, method, text } satisfies Request);
    });
  return Object.fromEntries(methods.map((method) => [method, ask.bind(undefined, method)])) as StandIn;
}
