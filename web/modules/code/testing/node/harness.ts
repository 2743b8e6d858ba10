// node:test for one file. As in Node, a test starts soon after it is declared, so the file may await it.
import type { Timers } from "../../runtime/builtins/timers";
import type { Node } from "../../runtime/node";
import { createContext } from "./context";
import { type Filter, isChosen } from "./filter";
import { createMocks } from "./mocks";
import type { ModuleMocks } from "./module-mocks";
import { Snapshots } from "./snapshots";
import { type Body, type HookName, type Options, Test } from "./tree";

export interface Setup {
  file: string;
  filter: Filter;
  timeout?: number;
  modules?: ModuleMocks;
  began?(test: Test): void;
  /** Hears each test and suite that was chosen. */
  ended(test: Test): void;
}

type Assertion = (...values: unknown[]) => unknown;

const hookNames: HookName[] = ["before", "after", "beforeEach", "afterEach"];

export class Harness {
  readonly module: object;
  readonly timers: Timers;
  readonly root: Test;
  readonly snapshots: Snapshots;
  /** What `t.assert` has beyond Node's own. */
  readonly assertions: Record<string, Assertion> = {};
  /** The suite or test whose body is on the call stack. */
  #calling: Test | undefined;
  /** The suites with an async body that has yet to end, and the tests that have begun, innermost last. */
  #building: Test[] = [];
  #running: Test[] = [];
  #builds: Promise<unknown> = Promise.resolve();
  #turn: Promise<void> = Promise.resolve();
  #loaded: boolean = false;
  /** The tests that the file has awaited. While one is open, the file cannot be what declares another. */
  #awaited: Set<Test> = new Set();

  constructor(
    readonly node: Node,
    readonly setup: Setup,
  ) {
    this.timers = node.loop.timers;
    this.snapshots = new Snapshots(node, setup.file);
    this.root = new Test(this, "suite", undefined, "<root>", { timeout: setup.timeout }, () => {});
    this.root.state = "running";
    this.root.context = createContext(this.root);
    const [test, suite] = (["test", "suite"] as const).map((kind) => this.declarer(kind));
    const register = (name: string, assertion: Assertion): void =>
      void Object.assign(this.assertions, { [name]: assertion });
    this.module = Object.assign(test, this.hookAdders(), {
      ...{ test, it: test, describe: suite, suite },
      mock: createMocks(this),
      snapshot: this.snapshots.settings,
      assert: { register },
      run(): never {
        throw node.limits.met("run() of node:test", "Give the files to the test tool.");
      },
    });
  }

  /** Call it when the file has loaded. It resolves when every test has ended, or can no longer end. */
  async finish(): Promise<void> {
    this.#loaded = true;
    const open = (): Test[] => this.root.children.filter((test) => test.state !== "ended");
    const stalled = new Error("Promise resolution is still pending but the event loop has already resolved");
    stalled.stack = "";
    const unlessStalled = (work: Promise<unknown>): Promise<boolean> =>
      Promise.race([work.then(() => true), this.node.loop.drained().then(() => false)]);
    while (open().length > 0) {
      if (await unlessStalled(Promise.all(open().map((test) => test.ended.promise)))) continue;
      this.root.state = "closing";
      for (const test of open()) test.cancel(stalled);
    }
    if (!(await unlessStalled(this.root.close()))) this.root.fail(stalled);
  }

  /** Fails the test that an uncaught error belongs to. False if that is not plain, or would hide the error. */
  blame(error: unknown): boolean {
    const test = this.#running.findLast(
      (test) => test.kind === "test" || test.children.every((child) => child.state !== "running"),
    );
    if (!test?.busy || test.todo || test.skipped) return false;
    test.interrupt(error);
    return true;
  }

  chosen(test: Test): boolean {
    return isChosen(test, this.setup.filter);
  }

  began(test: Test): void {
    this.#running.push(test);
    this.setup.began?.(test);
  }

  ended(test: Test): void {
    this.#running = this.#running.filter((other) => other !== test);
    this.#awaited.delete(test);
    if (this.chosen(test)) this.setup.ended(test);
  }

  within(test: Test, work: () => unknown): unknown {
    const outer = this.#calling;
    this.#calling = test;
    try {
      return work();
    } finally {
      this.#calling = outer;
    }
  }

  /** Without `parent`, it is whatever runs at the time. `declaring` hears each use. */
  declarer(kind: Test["kind"], parent?: Test, declaring?: () => void): object {
    const variant =
      (preset: Options) =>
      (...values: unknown[]): Promise<void> => {
        declaring?.();
        return this.#declare(kind, parent ?? this.#current(), values, preset);
      };
    return Object.assign(variant({}), {
      skip: variant({ skip: true }),
      todo: variant({ todo: true }),
      only: variant({ only: true }),
    });
  }

  hookAdders(owner?: Test): object {
    const adder =
      (name: HookName) =>
      (body: Body = () => {}, options?: Options): void =>
        (owner ?? this.#current()).addHook(name, body, options?.timeout);
    return Object.fromEntries(hookNames.map((name) => [name, adder(name)]));
  }

  /** Node follows each `await`. A browser does not, so after one this is the innermost body that is still open. */
  #current(): Test {
    const fileIsIdle = this.#loaded || this.#awaited.size > 0;
    const running = fileIsIdle ? this.#running.findLast((test) => test.kind === "test") : undefined;
    return this.#calling ?? this.#building.at(-1) ?? running ?? this.root;
  }

  #declare(kind: Test["kind"], owner: Test, values: unknown[], preset: Options): Promise<void> {
    const body = (values.find((value) => typeof value === "function") ??
      Object.defineProperty(() => {}, "name", { value: "" })) as Body;
    const options = { ...(values.find((value) => typeof value === "object") as Options), ...preset };
    const name = (typeof values[0] === "string" && values[0]) || body.name || "<anonymous>";
    const tooLate =
      owner !== this.root && (owner.state === "ended" || (owner.kind === "suite" && owner.state !== "waiting"));
    const parent = tooLate ? this.root : owner;
    const test = new Test(this, kind, parent, name, options, body);
    test.context = createContext(test);
    if (tooLate) test.cancel(new Error("test could not be started because its parent finished"));
    else if (kind === "suite" && !test.skipped) this.#build(test);
    if (parent.kind === "test") parent.enqueue(test);
    else if (parent === this.root) void this.#whenBuilt().then(() => parent.enqueue(test));
    else return Promise.resolve();
    // An `await` reads this property, and that is the only sign of it.
    return Object.defineProperty(test.ended.promise.then(), "constructor", {
      get: () => {
        if (test.state !== "ended") this.#awaited.add(test);
        return Promise;
      },
    });
  }

  /** Those who wait are served in their order. */
  async #whenBuilt(): Promise<void> {
    const turn = this.#turn;
    const mine = Promise.withResolvers<void>();
    this.#turn = mine.promise;
    await turn;
    for (let last: unknown; last !== this.#builds; await last) last = this.#builds;
    mine.resolve();
  }

  #build(suite: Test): void {
    const read = async (): Promise<void> => {
      try {
        const result = this.within(suite, () => Reflect.apply(suite.body, suite.context, [suite.context]));
        if (!(result instanceof Promise)) return;
        this.#building.push(suite);
        await result;
      } catch (error) {
        suite.fail(error);
      }
      this.#building = this.#building.filter((other) => other !== suite);
    };
    // An async body declares tests after its awaits, so it has to be the only one that is open.
    const waits = suite.body.constructor.name === "AsyncFunction";
    suite.built = waits ? this.#builds.then(read) : read();
    this.#builds = Promise.all([this.#builds, suite.built]);
  }
}
