// What `vi.mock` and its kin ask of the module loader.
import { dirname, resolve } from "node:path";
import { mockObject } from "@vitest/mocker";
import { findMockRedirect } from "@vitest/mocker/redirect";
import type { Loader, Request } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";

type Namespace = Record<string | symbol, unknown>;
type Factory = () => unknown;
export type CreateMock = Parameters<typeof mockObject>[0]["createMockInstance"];

interface Mock {
  specifier: string;
  importer: string;
  factory?: Factory;
  spy?: boolean;
  exports?: Promise<unknown>;
  /** Its factory or its double is running. What they import must get the original, or it would wait for itself. */
  making?: boolean;
}

/** Vitest finds it as the global `__vitest_mocker__`. */
export class Mocker {
  #mocks: Map<string, Mock> = new Map();
  #node: Node;
  #root: string;
  #loader: () => Loader;
  #createMock: CreateMock;

  constructor(node: Node, root: string, loader: () => Loader, createMock: CreateMock) {
    this.#node = node;
    this.#root = root;
    this.#loader = loader;
    this.#createMock = createMock;
  }

  queueMock(specifier: string, importer: string, how?: Factory | { spy?: boolean }): void {
    const manner = typeof how === "function" ? { factory: how } : { spy: how?.spy };
    this.#mocks.set(this.#idOf(specifier, importer), { specifier, importer, ...manner });
  }

  queueUnmock(specifier: string, importer: string): void {
    this.#mocks.delete(this.#idOf(specifier, importer));
  }

  importActual(specifier: string, importer: string): Promise<Namespace> {
    return this.#loader().import(specifier, importer, { actual: true });
  }

  async importMock(specifier: string, importer: string): Promise<unknown> {
    const mock = this.#mocks.get(this.#idOf(specifier, importer));
    return mock?.factory ? this.#exportsOf(mock) : this.#make({ specifier, importer, spy: mock?.spy });
  }

  getMockContext(): { callstack: null } {
    return { callstack: null };
  }

  mockObject(object: Namespace, into: Namespace = {}, type: "automock" | "autospy" = "automock"): Namespace {
    const globalConstructors = { Object, Function, RegExp, Array, Map };
    return mockObject({ type, globalConstructors, createMockInstance: this.#createMock }, object, into);
  }

  /** The loader's `mock`. As in Vitest, `require` is never mocked. */
  standIn({ id, specifier, parent, sync }: Request): (() => Promise<unknown>) | undefined {
    if (sync) return undefined;
    const mock = (id && this.#mocks.get(id)) || this.#mocks.get(unresolved(specifier, parent));
    return mock && !mock.making ? () => this.#exportsOf(mock) : undefined;
  }

  #idOf(specifier: string, importer: string): string {
    try {
      return this.#loader().resolve(specifier, importer, "import");
    } catch (error) {
      if (this.#node.isMiss(error)) throw error;
      return unresolved(specifier, importer);
    }
  }

  #exportsOf(mock: Mock): Promise<unknown> {
    mock.exports ??= this.#make(mock);
    return mock.exports;
  }

  async #make(mock: Mock): Promise<unknown> {
    const { specifier, importer, factory, spy } = mock;
    const double = !factory && !spy && (await this.#doubleOf(mock));
    try {
      mock.making = true;
      if (double) return await this.importActual(double, importer);
      if (!factory) {
        const into = Object.create(null, { [Symbol.toStringTag]: { value: "Module", configurable: true } });
        return this.mockObject(await this.importActual(specifier, importer), into, spy ? "autospy" : "automock");
      }
      const made = factory();
      return strictExports(specifier, made instanceof Promise ? await made : made);
    } finally {
      mock.making = false;
    }
  }

  #doubleOf({ specifier, importer }: Mock): Promise<string | null> {
    const id = this.#idOf(specifier, importer);
    const external = !id.startsWith("/") || id.includes("/node_modules/") ? specifier.replace(/^node:/, "") : null;
    return this.#node.settled(() => findMockRedirect(this.#root, id, external, specifier));
  }
}

/** A module that does not exist can be mocked all the same. */
function unresolved(specifier: string, importer: string): string {
  return specifier.startsWith(".") ? resolve(dirname(importer), specifier) : specifier;
}

function strictExports(specifier: string, exports: unknown): object {
  if (typeof exports !== "object" || !exports || Array.isArray(exports)) {
    throw new TypeError(`[vitest] The factory of vi.mock("${specifier}") must return an object, as { default: … }.`);
  }
  return new Proxy(exports as Namespace, {
    get(target, key): unknown {
      if (typeof key === "symbol" || key in target || key === "then" || key === "__esModule") return target[key];
      throw new Error(`[vitest] No "${key}" export is defined on the "${specifier}" mock. Return it from vi.mock.`);
    },
  });
}
