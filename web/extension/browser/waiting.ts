/** Stops waiting at an abort. A page that shows a dialog, or spins, never answers. */
export async function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  const { promise: aborted, reject } = Promise.withResolvers<never>();
  const onAbort = (): void => reject(signal.reason);
  if (signal.aborted) onAbort();
  signal.addEventListener("abort", onAbort);
  return Promise.race([aborted, work]).finally(() => signal.removeEventListener("abort", onAbort));
}

export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return unlessAborted(new Promise((resolve) => setTimeout(resolve, ms)), signal);
}

/** Runs `work` with a signal that also ends, with `late`, after `ms`. */
export async function before<Result>(
  ms: number,
  late: Error,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(late), ms);
  const either = AbortSignal.any([signal, deadline.signal]);
  return unlessAborted(work(either), either).finally(() => clearTimeout(timer));
}
