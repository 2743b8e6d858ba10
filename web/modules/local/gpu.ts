interface Gpu {
  requestAdapter(): Promise<{ info: { isFallbackAdapter: boolean } } | null>;
}

/** An adapter that the browser emulates is slower than the engine's own code for the CPU. */
export async function hasGpu(): Promise<boolean> {
  const adapter = await (navigator as { gpu?: Gpu }).gpu?.requestAdapter();
  return Boolean(adapter && !adapter.info.isFallbackAdapter);
}
