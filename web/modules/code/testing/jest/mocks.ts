// Which modules are mocked, and by what: a factory, a file in `__mocks__`, or a copy of the module's shape.
import { basename, dirname, join, resolve } from "node:path";
import type { ModuleMocker } from "jest-mock";
import type { Loader, Request } from "../../runtime/loader/rules";
import type { Settings } from "./settings";

type Factory = () => unknown;
type Target = Omit<Request, "sync">;

export class ModuleMocks {
  automock: boolean;
  readonly generateListeners: ((path: string, mock: unknown) => unknown)[] = [];
  #loader: () => Loader;
  #mocker: ModuleMocker;
  #isEsm: (path: string) => boolean;
  #doubles: Set<string>;
  /** A double stands for the package of its name, whichever `__mocks__` it is in. */
  #doublesByName: Map<string, string>;
  #unmocked: RegExp[];
  #chosen: Map<string, boolean> = new Map();
  #deeplyUnmocked: Set<string> = new Set();
  #factories: Map<string, Factory> = new Map();
  #esmFactories: Map<string, Factory> = new Map();
  #shapes: Map<string, ReturnType<ModuleMocker["getMetadata"]>> = new Map();
  #made: Map<string, unknown> = new Map();
  #isolated: boolean = false;

  constructor(settings: Settings, mocker: ModuleMocker, loader: () => Loader, isEsm: (path: string) => boolean) {
    this.automock = Boolean(settings.automock);
    this.#loader = loader;
    this.#mocker = mocker;
    this.#isEsm = isEsm;
    this.#doubles = new Set(settings.doubles);
    this.#doublesByName = new Map(
      settings.doubles.map((path) => [path.split("/__mocks__/")[1].replace(/\.\w+$/, ""), path]),
    );
    this.#unmocked = settings.unmocked.map((pattern) => new RegExp(pattern));
  }

  standIn(request: Request): Factory | undefined {
    const key = keyOf(request);
    const isImport = !request.sync || this.#isEsm(request.parent);
    const esmFactory = isImport ? this.#esmFactories.get(key) : undefined;
    if (esmFactory) return () => this.#once(`esm:${key}`, esmFactory);
    if (isImport && key.startsWith("/") && this.#isEsm(key)) return undefined;
    const [double] = this.doublesOf(request);
    if (double === request.parent) return undefined;
    const isPackageDouble = this.#doublesByName.has(request.specifier) && !key.startsWith("node:");
    const mocked = this.#chosen.get(key) ?? (isPackageDouble || this.#isAutomocked(request));
    return mocked ? () => this.#mockOf(request) : undefined;
  }

  doublesOf({ specifier, id }: Target): string[] {
    const beside = id && join(dirname(id), "__mocks__", basename(id));
    const found =
      this.#doublesByName.get(specifier.replace(/^node:/, "")) ??
      (beside && this.#doubles.has(beside) ? beside : undefined);
    return found ? [found] : [];
  }

  mock(specifier: string, parent: string, factory?: Factory, virtual?: boolean): void {
    const key = keyOf(this.#target(specifier, parent, virtual));
    this.#chosen.set(key, true);
    if (factory) this.#factories.set(key, factory);
  }

  unmock(specifier: string, parent: string, deeply?: boolean): void {
    const key = keyOf(this.#target(specifier, parent, true));
    this.#chosen.set(key, false);
    if (deeply) this.#deeplyUnmocked.add(key);
  }

  mockEsm(specifier: string, parent: string, factory: Factory | undefined, virtual?: boolean): void {
    const key = keyOf(this.#target(specifier, parent, virtual, "import"));
    if (factory) this.#esmFactories.set(key, factory);
    else this.#esmFactories.delete(key);
  }

  requireMock(specifier: string, parent: string): unknown {
    return this.#mockOf(this.#target(specifier, parent, true));
  }

  generate(specifier: string, parent: string): unknown {
    const id = this.#loader().resolve(specifier, parent, "require");
    if (!this.#shapes.has(id)) {
      // A cycle of imports finds this empty shape.
      this.#shapes.set(id, this.#mocker.getMetadata({}));
      const made = this.#made;
      this.#made = new Map();
      try {
        const actual = this.#loader().isolate(() => this.#loader().require(specifier, parent, { actual: true }));
        this.#shapes.set(id, this.#mocker.getMetadata(actual));
      } finally {
        this.#made = made;
      }
    }
    const shape = this.#shapes.get(id);
    if (!shape) throw new Error(`Failed to get mock metadata: ${id}`);
    const mock: unknown = this.#mocker.generateFromMetadata(shape);
    return this.generateListeners.reduce((changed, listener) => listener(id, changed), mock);
  }

  reset(): void {
    this.#made = new Map();
    this.#loader().reset();
  }

  /** Mocks that were made before stay, and those made inside are forgotten. */
  isolate<Value>(body: () => Value): Value {
    if (this.#isolated) throw new Error("isolateModules cannot be nested inside another isolateModules.");
    const made = this.#made;
    const leave = (): void => {
      this.#made = made;
      this.#isolated = false;
    };
    this.#made = new Map(made);
    this.#isolated = true;
    let value: Value | undefined;
    try {
      value = this.#loader().isolate(body);
      return value instanceof Promise ? (value.finally(leave) as Value) : value;
    } finally {
      if (!(value instanceof Promise)) leave();
    }
  }

  #mockOf(target: Target): unknown {
    const key = keyOf(target);
    const [double] = this.doublesOf(target);
    const made = (): unknown =>
      double
        ? this.#loader().require(double, target.parent, { actual: true })
        : this.generate(target.specifier, target.parent);
    return this.#once(key, this.#factories.get(key) ?? made);
  }

  #once(key: string, make: Factory): unknown {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key);
  }

  #isAutomocked({ id, parent }: Request): boolean {
    if (!this.automock || !id?.startsWith("/")) return false;
    const isListed = (path: string): boolean => this.#unmocked.some((pattern) => pattern.test(path));
    const withinPackages = parent.includes("/node_modules/") && id.includes("/node_modules/");
    const inherits = withinPackages && (isListed(parent) || this.#chosen.get(parent) === false);
    if (inherits || this.#deeplyUnmocked.has(parent)) this.#deeplyUnmocked.add(id);
    return !isListed(id) && !this.#deeplyUnmocked.has(id);
  }

  #target(specifier: string, parent: string, virtual?: boolean, kind: "import" | "require" = "require"): Target {
    try {
      return { specifier, parent, id: this.#loader().resolve(specifier, parent, kind) };
    } catch (error) {
      if (!virtual && !this.#doublesByName.has(specifier)) throw error;
      return { specifier, parent, id: undefined };
    }
  }
}

function keyOf({ specifier, parent, id }: Target): string {
  return id ?? (specifier.startsWith(".") ? resolve(dirname(parent), specifier) : specifier);
}
