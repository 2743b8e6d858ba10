export const FRAME_MS = 17;

/** Gives the page a turn. A hidden tab draws nothing and stretches a timer to a second or more, so it gets one task. */
export function pause(milliseconds: number = FRAME_MS): Promise<unknown> {
  return new Promise((resolve) => {
    if (!document.hidden) return void setTimeout(resolve, milliseconds);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}
