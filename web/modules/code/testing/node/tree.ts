// The tests and suites of one file, run in Node's order and judged by its rules.
import type { Harness } from "./harness";

export type Body = (context: never, done: (error?: unknown) => void) => unknown;
export type HookName = "before" | "after" | "beforeEach" | "afterEach";
/** What was thrown, boxed because it may be undefined. */
export type Thrown = { error: unknown };

export interface Options {
  skip?: unknown;
  todo?: unknown;
  only?: boolean;
  timeout?: number;
  plan?: number;
  concurrency?: number | boolean;
  signal?: AbortSignal;
}

interface Hook {
  body: Body;
  timeout?: number;
  /** `before` and `after` run once, however many wait for them. */
  ran?: Promise<unknown>;
}

const isSet = (option: unknown): boolean => option !== undefined && option !== false;

/** The file is a suite with no parent. */
export class Test {
  readonly titles: string[];
  readonly children: Test[] = [];
  readonly hooks: Record<HookName, Hook[]> = { before: [], after: [], beforeEach: [], afterEach: [] };
  readonly declared: Error = new Error();
  readonly aborter: AbortController = new AbortController();
  readonly ended: PromiseWithResolvers<void> = Promise.withResolvers();
  state: "waiting" | "running" | "closing" | "ended" = "waiting";
  context: object = {};
  /** Settles when a suite's body has declared its tests. */
  built: Promise<unknown> | undefined;
  /** Checks the plan after the body, and resets the mocks at the end. */
  checkPlan: () => unknown = () => {};
  cleanUp: () => void = () => {};
  failure: Thrown | undefined;
  /** The failure is reported with the tests inside, and so not again. */
  failedInside: boolean = false;
  skipped: boolean;
  todo: boolean;
  runOnly: boolean = false;
  timeout: number;
  #concurrency: number;
  #queue: Test[] = [];
  #active: Set<Test> = new Set();
  /** Rejects to end the body or hook that is under way. */
  #stop: ((error: unknown) => void) | undefined;

  constructor(
    readonly harness: Harness,
    readonly kind: "test" | "suite",
    readonly parent: Test | undefined,
    readonly name: string,
    readonly options: Options,
    readonly body: Body,
  ) {
    const { concurrency = parent ? parent.#concurrency : 1 } = options;
    this.titles = parent ? [...parent.titles, name] : [];
    this.skipped = isSet(options.skip);
    this.todo = isSet(options.todo) || (parent?.todo ?? false);
    this.timeout = options.timeout ?? parent?.timeout ?? Number.POSITIVE_INFINITY;
    this.#concurrency = concurrency === true ? Number.POSITIVE_INFINITY : Number(concurrency) || 1;
    parent?.children.push(this);
    options.signal?.addEventListener("abort", () => this.interrupt(options.signal?.reason));
  }

  /** Whether a body or a hook of its own is under way. */
  get busy(): boolean {
    return this.#stop !== undefined;
  }

  addHook(name: HookName, body: Body, timeout?: number): void {
    this.hooks[name].push({ body, timeout });
    const begun = !this.parent || this.state === "running";
    if (name === "before" && begun) this.#once("before").catch((error) => this.fail(error));
  }

  fail(error: unknown): void {
    this.failure ??= { error };
  }

  interrupt(error: unknown): void {
    if (this.state === "ended") return;
    this.fail(error);
    this.#stop?.(error);
  }

  enqueue(child: Test): void {
    this.#queue.push(child);
    this.#startQueued();
  }

  /** Runs the `after` hooks of the file. */
  async close(): Promise<void> {
    await this.#once("after").catch((error) => this.fail(error));
  }

  /** Ends it with everything in it, whatever is still pending. */
  cancel(error: unknown): void {
    if (this.state === "ended") return;
    this.failedInside ||= this.kind === "suite" && this.children.some((child) => child.state !== "ended");
    this.interrupt(error);
    this.#end();
  }

  /** It may be cancelled during any `await`. */
  #isOver(): boolean {
    return this.state === "ended";
  }

  #startQueued(): void {
    while (this.state === "running" && this.#active.size < this.#concurrency && this.#queue.length > 0) {
      const child = this.#queue.shift() as Test;
      if (child.state !== "waiting") continue;
      this.#active.add(child);
      void child.#run();
    }
  }

  async #run(): Promise<void> {
    const parent = this.parent as Test;
    if (this.built) await this.built;
    if (this.#isOver()) return;
    if (this.harness.chosen(this) && !this.skipped) {
      this.state = "running";
      this.harness.began(this);
      await (this.kind === "suite" ? this.#runSuite(parent) : this.#runTest(parent));
    } else await undefined;
    this.#end();
  }

  async #runSuite(parent: Test): Promise<void> {
    try {
      if (this.failure) throw this.failure.error;
      await parent.#once("before");
      await this.#once("before");
      for (const child of this.children) this.enqueue(child);
      await this.#limited(() => Promise.all(this.children.map((child) => child.ended.promise)), this.timeout);
    } catch (error) {
      this.fail(error);
      this.failedInside = this.children.some((child) => child.state !== "ended" && !child.skipped && !child.todo);
    }
    if (this.#isOver()) return;
    this.state = "closing";
    await this.close();
  }

  async #runTest(parent: Test): Promise<void> {
    const around: Test[] = [];
    for (let outer: Test | undefined = parent; outer; outer = outer.parent) around.push(outer);
    try {
      this.options.signal?.throwIfAborted();
      // With no hook to wait for, a subtest's body runs within the call that declares it.
      if (parent.hooks.before.length > 0) await parent.#once("before");
      for (const hook of around.toReversed().flatMap(({ hooks }) => hooks.beforeEach)) await this.#call(hook);
      if (this.#isOver()) return;
      await this.#call(this);
      if (this.#isOver()) return;
      this.state = "closing";
      const planned = this.checkPlan();
      if (planned) await this.#limited(() => planned, this.timeout);
    } catch (error) {
      this.fail(error);
    }
    if (this.#isOver()) return;
    this.state = "closing";
    try {
      for (const hook of this.skipped ? [] : around.flatMap(({ hooks }) => hooks.afterEach)) await this.#call(hook);
    } catch (error) {
      this.fail(error);
    }
    if (this.hooks.after.length > 0) await this.close();
    for (const child of this.#active) if (child.state === "closing" || child.skipped) await child.ended.promise;
  }

  async #once(name: "before" | "after"): Promise<void> {
    for (const hook of this.hooks[name]) {
      hook.ran ??= this.#call(hook);
      await hook.ran;
    }
  }

  #call({ body, timeout = Number.POSITIVE_INFINITY }: Pick<Hook, "body" | "timeout">): Promise<unknown> {
    const invoke = (...more: unknown[]): unknown =>
      this.harness.within(this, () => Reflect.apply(body, this.context, [this.context, ...more]));
    if (body.length !== 2) return this.#limited(invoke, timeout);
    const withCallback = (): Promise<void> => {
      const { promise, resolve, reject } = Promise.withResolvers<void>();
      let calls = 0;
      const returned = invoke((error?: unknown) => {
        if (calls++) throw new Error("callback invoked multiple times");
        if (error) reject(error);
        else resolve();
      });
      if (returned instanceof Promise) throw new Error("passed a callback but also returned a Promise");
      return promise;
    };
    return this.#limited(withCallback, timeout);
  }

  /** Runs `work` to its end, its time limit or an interruption. */
  #limited(work: () => unknown, timeout: number): Promise<unknown> {
    const { promise, resolve, reject } = Promise.withResolvers();
    const { setTimeout, clearTimeout } = this.harness.timers;
    const late = (): void => reject(new Error(`test timed out after ${timeout}ms`));
    const timer = Number.isFinite(timeout) ? setTimeout(late, timeout).unref() : undefined;
    this.#stop = reject;
    try {
      Promise.resolve(work()).then(resolve, reject);
    } catch (error) {
      reject(error);
    }
    const release = (): void => {
      clearTimeout(timer);
      if (this.#stop === reject) this.#stop = undefined;
    };
    promise.then(release, release);
    return promise;
  }

  #end(): void {
    if (this.state === "ended") return;
    this.state = "ended";
    const unfinished = new Error("test did not finish before its parent and was cancelled");
    unfinished.stack = "";
    for (const child of this.children) child.cancel(this.failedInside ? this.failure?.error : unfinished);
    const failed = this.children.filter((child) => child.failure && !child.todo && this.harness.chosen(child)).length;
    if (failed > 0 && !this.failure) {
      this.fail(Object.assign(new Error(`${failed} subtest${failed > 1 ? "s" : ""} failed`), { stack: "" }));
      this.failedInside = true;
    }
    this.aborter.abort();
    this.cleanUp();
    this.harness.ended(this);
    this.ended.resolve();
    if (!this.parent) return;
    this.parent.#active.delete(this);
    this.parent.#startQueued();
  }
}
