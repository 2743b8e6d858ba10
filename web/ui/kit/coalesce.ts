/**
 * Makes a burst of calls cost one run of `work`, which starts `delay` ms after the first of them.
 * Runs never overlap, and each call is answered by a run that began after it.
 */
export function coalesce(delay: number, work: () => Promise<void>): () => Promise<void> {
  let last: Promise<unknown> = Promise.resolve();
  let waiting: Promise<void> | undefined;
  return () => {
    waiting ??= last.then(async () => {
      if (delay > 0) await new Promise((resolve) => setTimeout(resolve, delay));
      waiting = undefined;
      await work();
    });
    last = waiting.catch(() => {});
    return waiting;
  };
}
