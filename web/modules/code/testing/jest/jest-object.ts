// The `jest` that each module gets. It is one for each, since module names count from the module that gives them.
import { jestExpect } from "@jest/expect";
import type { ModuleMocker } from "jest-mock";
import type { Loader } from "../../runtime/loader/rules";
import type { ModuleMocks } from "./mocks";
import type { Timers } from "./timers";

export interface Parts {
  major: number;
  loader: Loader;
  mocker: ModuleMocker;
  mocks: ModuleMocks;
  timers: Timers;
  /** Hears each `require` and import. */
  onLoad?(): void;
}

interface Retry {
  entireDescribe?: boolean;
  logErrorsBeforeRetry?: boolean;
  retryImmediately?: boolean;
  waitBeforeRetry?: number;
}

type Factory = () => unknown;
type Virtual = { virtual?: boolean };

/** jest-circus reads its orders from the global object. */
const orders = globalThis as Record<symbol, unknown>;
const seed: number = Math.floor(Math.random() * 2 ** 31);

function retryTimes(numRetries: number, options: Retry = {}): void {
  if (options.entireDescribe)
    (orders[Symbol.for("RETRY_TIMES_SETTER")] as (o: object) => void)({ ...options, numRetries });
  else orders[Symbol.for("RETRY_TIMES")] = numRetries;
  orders[Symbol.for("WAIT_BEFORE_RETRY")] = options.waitBeforeRetry;
  orders[Symbol.for("RETRY_IMMEDIATELY")] = options.retryImmediately;
}

export function createJest({ major, loader, mocker, mocks, timers }: Parts, path: string): object {
  const mock = (name: string, factory?: Factory, options?: Virtual): void =>
    mocks.mock(name, path, factory, options?.virtual);
  const unmock = (name: string): void => mocks.unmock(name, path);
  const automock = (on: boolean) => (): void => {
    mocks.automock = on;
  };
  const chained = {
    mock,
    doMock: mock,
    unmock,
    dontMock: unmock,
    deepUnmock: (name: string) => mocks.unmock(name, path, true),
    setMock: (name: string, exports: unknown) => mock(name, () => exports),
    unstable_mockModule: (name: string, factory: Factory, options?: Virtual) => {
      if (typeof factory !== "function") throw new TypeError("`unstable_mockModule` must be passed a mock factory");
      mocks.mockEsm(name, path, factory, options?.virtual);
    },
    unstable_unmockModule: (name: string) => mocks.mockEsm(name, path, undefined),
    onGenerateMock: (listener: (path: string, mock: unknown) => unknown) => mocks.generateListeners.push(listener),
    enableAutomock: automock(true),
    autoMockOn: automock(true),
    disableAutomock: automock(false),
    autoMockOff: automock(false),
    resetModules: () => mocks.reset(),
    isolateModules: (body: () => void) => mocks.isolate(() => void body()),
    clearAllMocks: () => mocker.clearAllMocks(),
    resetAllMocks: () => mocker.resetAllMocks(),
    restoreAllMocks: () => mocker.restoreAllMocks(),
    useFakeTimers: (config?: string) => timers.fake(config),
    useRealTimers: () => timers.real(),
    setTimeout: (ms: number) => Reflect.set(orders, Symbol.for("TEST_TIMEOUT_SYMBOL"), ms),
    retryTimes,
  };
  const jest: Record<string, unknown> = {
    ...timers.methods,
    fn: mocker.fn.bind(mocker),
    spyOn: mocker.spyOn.bind(mocker),
    mocked: mocker.mocked.bind(mocker),
    replaceProperty: mocker.replaceProperty.bind(mocker),
    isMockFunction: mocker.isMockFunction,
    requireActual: (name: string) => loader.require(name, path, { actual: true }),
    requireMock: (name: string) => mocks.requireMock(name, path),
    createMockFromModule: (name: string) => mocks.generate(name, path),
    isolateModulesAsync: (body: () => Promise<void>) => mocks.isolate(async () => void (await body())),
    isEnvironmentTornDown: () => false,
    getSeed: () => seed,
  };
  for (const [name, method] of Object.entries(chained)) {
    jest[name] = (...values: unknown[]): object => {
      Reflect.apply(method, undefined, values);
      return jest;
    };
  }
  if (major < 30) jest.genMockFromModule = jest.createMockFromModule;
  if (major < 27) {
    Object.assign(jest, {
      runTimersToTime: jest.advanceTimersByTime,
      resetModuleRegistry: jest.resetModules,
      addMatchers: jestExpect.extend,
    });
  }
  return jest;
}
