// Mock functions as they were before Vitest 4.
import { type Mock, vi } from "vitest";
import type { CreateMock } from "./mocker";

type Implementation = (...args: unknown[]) => unknown;

/** Changes `vi`, and gives what the automocker is to make its mocks with. */
export function useOlderSpies(major: number, createMock: CreateMock): CreateMock {
  /** Each mock, and what gives it its first implementation again. `vi.restoreAllMocks` did that to all of them. */
  const mocks = new Map<Mock, () => void>();
  const adopt = (mock: Mock, name?: string): Mock => {
    if (mocks.has(mock)) return mock;
    const { mockImplementation, mockImplementationOnce, mockReset, mockRestore, getMockName } = mock;
    mocks.set(mock, mockReset);
    for (const [suffix, implement] of Object.entries({ "": mockImplementation, Once: mockImplementationOnce })) {
      const give = (body: Implementation): Mock => implement(constructible(body));
      Object.assign(mock, {
        [`mockImplementation${suffix}`]: give,
        [`mockReturnValue${suffix}`]: (value: unknown) => give(() => value),
        [`mockResolvedValue${suffix}`]: (value: unknown) => give(() => Promise.resolve(value)),
        [`mockRejectedValue${suffix}`]: (value: unknown) => give(() => Promise.reject(value)),
      });
    }
    if (name) mock.getMockName = () => getMockName().replace("vi.fn()", name);
    if (major < 3) {
      mock.mockReset = () => mockReset().mockImplementation(() => undefined);
      mock.mockRestore = () => {
        mockRestore();
        mockReset();
      };
    }
    return mock;
  };
  const { fn, spyOn, restoreAllMocks } = vi;
  Object.assign(vi, {
    fn: (body?: Implementation) => adopt(fn(body && constructible(body)), "spy"),
    spyOn: (...args: Parameters<typeof spyOn>) => adopt(spyOn(...args) as Mock),
    resetAllMocks() {
      for (const mock of mocks.keys()) mock.mockReset();
      return vi;
    },
    restoreAllMocks() {
      for (const reset of mocks.values()) reset();
      return restoreAllMocks();
    },
  });
  return (options) => adopt(createMock(options) as Mock);
}

/** `new` on a mock called its implementation as a plain function, so an arrow function would do. */
function constructible(body: Implementation): Implementation {
  if (typeof body !== "function" || body.prototype) return body;
  function implementation(this: unknown, ...args: unknown[]): unknown {
    return body.apply(this, args);
  }
  return Object.defineProperty(implementation, "length", { value: body.length });
}
