// A page has memory for one model, so its agents take turns at one engine.
import { Engine, type Loading } from "./engine";

const IDLE_MS = 10 * 60_000;

export class Turns {
  #engine: Engine | undefined;
  /** Says when the loaded weights are still the ones that are asked for. */
  #version: unknown;
  #last: Promise<unknown> = Promise.resolve();
  #idle: ReturnType<typeof setTimeout> | undefined;
  readonly #agents: Set<AbortSignal> = new Set();

  /** The engine is freed when the last agent that used it has closed. */
  join(closed: AbortSignal): void {
    if (this.#agents.has(closed) || closed.aborted) return;
    this.#agents.add(closed);
    closed.addEventListener("abort", () => {
      this.#agents.delete(closed);
      if (this.#agents.size === 0) void this.free();
    });
  }

  take(
    base: string,
    loading: Loading,
    version: unknown,
    signal: AbortSignal,
    use: (engine: Engine) => Promise<void>,
  ): Promise<void> {
    const turn = this.#last.then(async () => {
      if (signal.aborted) return;
      clearTimeout(this.#idle);
      try {
        const engine = this.#holding(loading, version) ?? (await this.#load(base, loading, version));
        if (!signal.aborted) await use(engine);
      } catch (thrown) {
        // A WebAssembly instance that has trapped cannot be trusted again.
        if ((thrown as { code?: string }).code !== "overflow") await this.free();
        throw thrown;
      } finally {
        if (this.#agents.size === 0) await this.free();
        else this.#idle = setTimeout(() => this.free(), IDLE_MS);
      }
    });
    this.#last = turn.catch(() => {});
    return turn;
  }

  /** With an id, only if that model is the loaded one. */
  async free(id?: string): Promise<void> {
    const engine = this.#engine;
    if (id && engine?.loading.id !== id) return;
    this.#engine = undefined;
    await engine?.free();
  }

  #holding(wanted: Loading, version: unknown): Engine | undefined {
    const same = (["id", "contextWindow", "chatTemplate"] as const).every(
      (key) => this.#engine?.loading[key] === wanted[key],
    );
    return same && version === this.#version ? this.#engine : undefined;
  }

  async #load(base: string, loading: Loading, version: unknown): Promise<Engine> {
    await this.free();
    const engine = new Engine(base, loading);
    [this.#engine, this.#version] = [engine, version];
    try {
      await engine.load();
    } finally {
      // It was freed before it had a Worker to end.
      if (this.#engine !== engine) await engine.free();
    }
    return engine;
  }
}
