// Looks into the runtime's Worker through the DevTools protocol.
import type { Page } from "@playwright/test";

type Send = (method: string, params?: object) => Promise<Record<string, never>>;

/** Runs use with a protocol session on the page's one Worker. */
export async function inWorker<Result>(page: Page, use: (send: Send) => Promise<Result>): Promise<Result> {
  const session = await page.context().newCDPSession(page);
  const attached = new Promise<string>((resolve) =>
    session.on("Target.attachedToTarget", ({ sessionId }) => resolve(sessionId)),
  );
  await session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: false, flatten: false });
  const sessionId = await attached;
  const waiting: { resolve(result: Record<string, never>): void; reject(error: Error): void }[] = [];
  session.on("Target.receivedMessageFromTarget", ({ message }) => {
    const { id, result, error } = JSON.parse(message);
    if (error) waiting[id].reject(new Error(error.message));
    else waiting[id]?.resolve(result);
  });
  try {
    return await use(async (method, params) => {
      const id = waiting.length;
      const reply = new Promise<Record<string, never>>((resolve, reject) => waiting.push({ resolve, reject }));
      await session.send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id, method, params }) });
      return reply;
    });
  } finally {
    await session.detach();
  }
}

/** The size of the runtime's wasm memory in MiB. It never shrinks, so this is also its peak. */
export function wasmMemory(page: Page): Promise<number> {
  return inWorker(page, async (send) => {
    const prototype = await send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" });
    const { objects } = await send("Runtime.queryObjects", { prototypeObjectId: prototype.result.objectId });
    const { result } = await send("Runtime.callFunctionOn", {
      objectId: objects.objectId,
      functionDeclaration: "function () { return Math.max(...this.map(({ buffer }) => buffer.byteLength)); }",
    });
    if (!(result.value > 0)) throw new Error("The Worker holds no wasm memory.");
    return result.value / 2 ** 20;
  });
}
