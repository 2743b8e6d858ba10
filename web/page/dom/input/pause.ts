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

/** A covered window or a busy page may draw only once a second. */
const SLOW_FRAME_MS = 1200;

/** Waits until the page has had a frame, which is when many widgets follow the pointer. */
export async function frame(): Promise<void> {
  if (!document.hidden) await Promise.race([new Promise(requestAnimationFrame), pause(SLOW_FRAME_MS)]);
  await pause();
}
