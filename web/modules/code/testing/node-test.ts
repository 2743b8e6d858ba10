// node:test. As in Node, a test starts soon after it is declared, so a file may await it.
import { checkOptions, without } from "./lacking";
import { createMocks } from "./node-mock";
import type { Failure, Report } from "./report";

/** Node waits until nothing is left to run, which a browser does not tell. */
const TIMEOUT_MS = 10_000;

type Body = (context: object, done?: (error?: unknown) => void) => unknown;
type Kind = "test" | "suite";
type Hook = { body: Body; timeout?: number };
type HookName = "before" | "after" | "beforeEach" | "afterEach";

interface Options {
  skip?: unknown;
  todo?: unknown;
  timeout?: number;
  plan?: number;
}

/** The file, a suite or a test: whatever has tests and hooks in it. */
class Scope {
  hooks: Record<HookName, Hook[]> = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** The end of the last child, as children run one after another. */
  queue: Promise<unknown> = Promise.resolve();
  /** A `before` hook's failure, which fails every test inside. */
  broken: Failure;
  failed = 0;
  /** Assertions and subtests, for t.plan. */
  counted = 0;
  context: object = {};
  name: string;
  parent: Scope | undefined;
  timeout: number;

  constructor(name: string, parent?: Scope, timeout?: number) {
    this.name = parent?.name ? `${parent.name} > ${name}` : name;
    this.parent = parent;
    this.timeout = timeout ?? parent?.timeout ?? TIMEOUT_MS;
  }

  lineage(): Scope[] {
    return [...(this.parent?.lineage() ?? []), this];
  }

  async drain(): Promise<void> {
    for (let last: unknown; last !== this.queue; await last) last = this.queue;
  }
}

export class NodeTests {
  module: object;
  #report: Report;
  #assert: Record<string, unknown>;
  #root: Scope = new Scope("");
  /** Where a bare test() or hook belongs. */
  #current: Scope = this.#root;
  /** The bodies of suites that have yet to be read. Each is read whole before the next. */
  #reading: Promise<unknown> = Promise.resolve();
  #loaded = false;
  #running: Scope | undefined;

  constructor(report: Report, assert: object) {
    this.#report = report;
    this.#assert = assert as Record<string, unknown>;
    const test = this.#declarer("test", () => this.#parent());
    const suite = this.#declarer("suite", () => this.#parent());
    const members = { test, it: test, describe: suite, suite, mock: createMocks() };
    this.module = without(
      Object.assign(
        test,
        members,
        this.#hooks(() => this.#parent()),
      ),
      "node:test's ",
      "run snapshot assert",
    );
  }

  async finish(): Promise<void> {
    this.#loaded = true;
    await this.#root.drain();
    await this.#close(this.#root);
  }

  /** Once the file has loaded, a bare test() can only come from the test that is running. */
  #parent(): Scope {
    return (this.#loaded && this.#current === this.#root && this.#running) || this.#current;
  }

  #declarer(kind: Kind, parent: () => Scope): object {
    const variant =
      (preset: Options) =>
      (...args: unknown[]): Promise<unknown> =>
        this.#declare(kind, parent(), args, preset);
    // Node heeds `only` just when it is given --test-only.
    return Object.assign(variant({}), {
      skip: variant({ skip: true }),
      todo: variant({ todo: true }),
      only: variant({}),
    });
  }

  #hooks(scope: () => Scope): object {
    const adder =
      (name: HookName) =>
      (body: Body, options: Options = {}): void => {
        checkOptions(options, "timeout");
        scope().hooks[name].push({ body, timeout: options.timeout });
      };
    return Object.fromEntries(
      (["before", "after", "beforeEach", "afterEach"] as const).map((name) => [name, adder(name)]),
    );
  }

  #declare(kind: Kind, parent: Scope, args: unknown[], preset: Options): Promise<unknown> {
    const declared = new Error();
    const body = (args.find((arg) => typeof arg === "function") ?? ((): void => {})) as Body;
    const options: Options = { ...(args.find((arg) => typeof arg === "object") as object), ...preset };
    checkOptions(options, "skip todo only timeout concurrency plan");
    const scope = new Scope(
      typeof args[0] === "string" ? args[0] : body.name || "<anonymous>",
      parent,
      options.timeout,
    );
    parent.counted++;
    let run = (): Promise<void> => this.#runTest(scope, body, options, declared);
    if (options.skip || options.todo) run = async () => this.#report.skip(scope.name);
    else if (kind === "suite") run = this.#readSuite(scope, body, declared);
    parent.queue = parent.queue.then(run);
    // Inside a suite, Node's promise is settled at once: the tests wait for the suite's body.
    return parent === this.#root || "test" in parent.context ? parent.queue : Promise.resolve();
  }

  /** Runs a suite's body, and returns what runs its tests. */
  #readSuite(scope: Scope, body: Body, declared: Error): () => Promise<void> {
    const gate = Promise.withResolvers<void>();
    scope.queue = gate.promise;
    scope.context = { name: scope.name };
    const read = (): Promise<Failure> => {
      const outer = this.#current;
      let pending = false;
      this.#current = scope;
      const end = this.#report.attempt(() => {
        const result = body(scope.context);
        pending = result instanceof Promise;
        return result;
      }, scope.timeout);
      if (pending)
        return end.finally(() => {
          this.#current = outer;
        });
      this.#current = outer;
      return end;
    };
    // An async body declares tests after its awaits, so it has to be the only one being read.
    const waits = body.constructor.name === "AsyncFunction";
    const whole = waits ? this.#reading.then(read) : read();
    if (waits) this.#reading = whole;
    return async () => {
      const failure = await whole;
      if (failure) this.#fail(scope, scope.name, failure, declared);
      gate.resolve();
      await scope.drain();
      await this.#close(scope);
      if (scope.parent) scope.parent.failed += scope.failed;
    };
  }

  async #runTest(scope: Scope, body: Body, options: Options, declared: Error): Promise<void> {
    const outer = scope.lineage().slice(0, -1);
    const mock = createMocks();
    const ended = new AbortController();
    let { plan } = options;
    let skipped = false;
    let todo = false;
    const assert = Object.entries(this.#assert).map(([name, check]) => [
      name,
      (...args: unknown[]): unknown => {
        scope.counted++;
        return (check as (...args: unknown[]) => unknown)(...args);
      },
    ]);
    const context = {
      name: scope.name.slice(scope.parent?.name ? scope.parent.name.length + 3 : 0),
      fullName: scope.name,
      signal: ended.signal,
      mock,
      assert: without(Object.fromEntries(assert), "t.assert.", "snapshot fileSnapshot"),
      test: this.#declarer("test", () => scope),
      diagnostic: (message: unknown): void => console.log(message),
      plan: (count: number, more: object = {}): void => {
        checkOptions(more, "");
        plan = count;
      },
      skip: (): void => {
        skipped = true;
      },
      todo: (): void => {
        todo = true;
      },
      runOnly: (): void => {},
      ...this.#hooks(() => scope),
    };
    scope.context = without(context, "t.", "waitFor");

    let failure: Failure;
    for (const around of outer) {
      around.broken ??= await this.#runHooks(around.hooks.before.splice(0), around, around.context);
      failure ??= around.broken;
    }
    failure ??= await this.#runHooks(
      outer.flatMap((around) => around.hooks.beforeEach),
      scope,
      context,
    );
    const waiting = this.#running;
    this.#running = scope;
    failure ??= await this.#call(body, context, scope.timeout);
    await scope.drain();
    this.#running = waiting;
    if (plan !== undefined && plan !== scope.counted) {
      failure ??= { thrown: new Error(`The plan expected ${plan} assertions but received ${scope.counted}.`) };
    }
    if (scope.failed) failure ??= { thrown: new Error(`${scope.failed} of its subtests failed.`) };
    const cleanups = [...outer.toReversed().flatMap((around) => around.hooks.afterEach), ...scope.hooks.after];
    const cleanup = await this.#runHooks([...scope.hooks.before.splice(0), ...cleanups], scope, context);
    failure ??= cleanup;
    mock.reset();
    ended.abort();
    if (todo || (skipped && !failure)) this.#report.skip(scope.name);
    else if (failure) this.#fail(scope.parent ?? scope, scope.name, failure, declared);
    else this.#report.add(scope.name, undefined);
  }

  async #close(scope: Scope): Promise<void> {
    const failure = await this.#runHooks(
      [...scope.hooks.before.splice(0), ...scope.hooks.after.splice(0)],
      scope,
      scope.context,
    );
    if (failure) this.#fail(scope, `${scope.name} (hook)`.trim(), failure);
  }

  #fail(scope: Scope, name: string, failure: Failure, declared?: Error): void {
    scope.failed++;
    this.#report.add(name, failure, declared);
  }

  async #runHooks(hooks: Hook[], scope: Scope, context: object): Promise<Failure> {
    for (const { body, timeout = scope.timeout } of hooks) {
      const failure = await this.#call(body, context, timeout);
      if (failure) return failure;
    }
    return undefined;
  }

  #call(body: Body, context: object, timeout: number): Promise<Failure> {
    const withCallback = (): Promise<void> =>
      new Promise((resolve, reject) => {
        let calls = 0;
        const done = (error?: unknown): void => {
          if (calls++) throw new Error("The callback was invoked more than once.");
          // Deferred, so that what the body throws after calling it still counts.
          queueMicrotask(() => (error ? reject(error) : resolve()));
        };
        if (body.call(context, context, done) instanceof Promise) {
          throw new Error("The test takes a callback but also returned a promise.");
        }
      });
    return this.#report.attempt(
      body.length > 1 ? withCallback : () => body.call(context, context),
      timeout,
      "interrupt",
    );
  }
}
