// `mock.module`, as the loader's rule for what stands in for a module.
import { coded } from "../../runtime/builtins/errors";
import type { Request } from "../../runtime/loader/rules";

export interface ModuleMock {
  namedExports?: object;
  defaultExport?: unknown;
}

export class ModuleMocks {
  #mocks: Map<string, ModuleMock> = new Map();

  /** `resolve` gives the id of a module that the test file names. */
  constructor(readonly resolve: (specifier: string) => string) {}

  /** Returns what takes the mock away again. */
  add(specifier: string, mock: ModuleMock = {}): () => void {
    const id = this.resolve(specifier);
    if (this.#mocks.has(id)) {
      throw coded(
        Error,
        "ERR_INVALID_STATE",
        `Invalid state: Cannot mock '${specifier}'. The module is already mocked.`,
      );
    }
    const own = { ...mock };
    this.#mocks.set(id, own);
    return () => void (this.#mocks.get(id) === own && this.#mocks.delete(id));
  }

  standIn({ id, sync }: Request): (() => unknown) | undefined {
    const mock = this.#mocks.get(id ?? "");
    if (!mock) return undefined;
    const { namedExports = {}, defaultExport } = mock;
    if (!sync) return () => ({ ...namedExports, ...("defaultExport" in mock && { default: defaultExport }) });
    return () =>
      Object.keys(namedExports).length > 0 ? Object.assign(defaultExport ?? {}, namedExports) : (defaultExport ?? {});
  }
}
