// The methods of `jest` that fake time, over its modern and its legacy clock.
import { LegacyFakeTimers, ModernFakeTimers } from "@jest/fake-timers";
import type { Config } from "@jest/types";
import type { ModuleMocker } from "jest-mock";
import type { Settings } from "./settings";

type Method = (...values: unknown[]) => unknown;

const methods: string[] =
  `advanceTimersByTime advanceTimersByTimeAsync advanceTimersToNextFrame advanceTimersToNextTimer
  advanceTimersToNextTimerAsync clearAllTimers getRealSystemTime getTimerCount now runAllImmediates runAllTicks
  runAllTimers runAllTimersAsync runOnlyPendingTimers runOnlyPendingTimersAsync setSystemTime setTimerTickMode`.split(
    /\s+/,
  );

export class Timers {
  readonly methods: Record<string, Method>;
  #settings: Settings;
  #legacy: LegacyFakeTimers<unknown>;
  #modern: ModernFakeTimers;
  #current: LegacyFakeTimers<unknown> | ModernFakeTimers;

  constructor(settings: Settings, moduleMocker: ModuleMocker, numbered: boolean) {
    const config = { ...settings, testMatch: [] } as unknown as Config.ProjectConfig;
    const idToRef = (id: number): unknown => {
      const timer = { id, ref: () => timer, unref: () => timer };
      return numbered ? id : timer;
    };
    const refToId = (timer: unknown): number | undefined => (numbered ? Number(timer) : Object(timer).id);
    this.#settings = settings;
    this.#legacy = new LegacyFakeTimers({
      config,
      global: globalThis,
      moduleMocker,
      timerConfig: { idToRef, refToId },
    });
    this.#modern = new ModernFakeTimers({ config, global: globalThis });
    this.#current = settings.fakeTimers.legacyFakeTimers ? this.#legacy : this.#modern;
    this.methods = Object.fromEntries(methods.map((name) => [name, (...values) => this.#call(name, values)]));
  }

  fake(given?: string | Config.FakeTimersConfig): void {
    const { major, fakeTimers } = this.#settings;
    if (typeof given === "string" && major >= 28) given = undefined;
    const named = typeof given === "string" ? { legacyFakeTimers: given === "legacy" } : given;
    // Before Jest 28 a call with no argument took no notice of the config.
    const config = {
      ...fakeTimers,
      ...(major < 28 && !fakeTimers.enableGlobally && { legacyFakeTimers: major < 27 }),
      ...named,
    };
    this.#current = config.legacyFakeTimers ? this.#legacy : this.#modern;
    this.#current.useFakeTimers(config as Config.FakeTimersConfig);
  }

  real(): void {
    this.#current.useRealTimers();
  }

  #call(name: string, values: unknown[]): unknown {
    const method = Reflect.get(this.#current, name) as Method | undefined;
    if (method) return method.apply(this.#current, values);
    const kind = this.#current === this.#legacy ? "legacy" : "modern";
    throw new TypeError(`\`jest.${name}()\` is not available when using ${kind} fake timers.`);
  }
}
