// Vitest's suites, tests and hooks. As in Vitest, the whole file is collected before any test runs.
import { inspect } from "@vitest/utils/display";
import * as chai from "chai";
import { createExpect, createVi, type Expectations } from "./expect";
import { checkOptions, without } from "./lacking";
import type { Failure, Report } from "./report";

const TEST_MS = 5000;
const HOOK_MS = 10_000;

type Body = (...args: unknown[]) => unknown;
type Hook = { body: Body; timeout: number };
type HookName = "beforeAll" | "afterAll" | "beforeEach" | "afterEach";

interface Options {
  skip?: boolean;
  todo?: boolean;
  only?: boolean;
  fails?: boolean;
  timeout?: number;
}

interface Entry extends Options {
  name: string;
  suite: boolean;
  body?: Body;
  declared?: Error;
  children: Entry[];
  hooks: Record<HookName, Hook[]>;
  /** What a suite's body threw. */
  broken?: Failure;
}

function entry(name: string, suite: boolean): Entry {
  return { name, suite, children: [], hooks: { beforeAll: [], afterAll: [], beforeEach: [], afterEach: [] } };
}

const hasOnly = (node: Entry): boolean => node.children.some((child) => child.only || hasOnly(child));
const willRun = (node: Entry): boolean => !node.skip && (!node.suite || node.children.some(willRun));

/** Skips what `.skip` covers and what `.only` leaves out. */
function select(node: Entry): void {
  const narrowed = hasOnly(node);
  for (const child of node.children) {
    child.skip ||= node.skip || (narrowed && !child.only && !hasOnly(child));
    select(child);
  }
}

/** The name of one case of `.each`. */
function titleOf(template: string, values: unknown[], index: number): string {
  const left = [...values];
  const show = (value: unknown): string => (typeof value === "string" ? value : inspect(value));
  return template.replace(/%[sdifjo#$%]|\$(\w+)/g, (mark, key?: string) => {
    if (key) return key in Object(values[0]) ? show(Object(values[0])[key]) : mark;
    return { "%%": "%", "%#": `${index}`, "%$": `${index + 1}` }[mark] ?? show(left.shift());
  });
}

/** The cases of `.each`, from an array or a tagged template's table. */
function rowsOf(table: unknown[], cells: unknown[]): unknown[] {
  if (!Array.isArray(table)) throw new TypeError(".each and .for take an array of cases.");
  if (!("raw" in table)) return table;
  const keys = String(table[0])
    .split("|")
    .map((key) => key.trim());
  return Array.from({ length: Math.floor(cells.length / keys.length) }, (_, row) =>
    Object.fromEntries(keys.map((key, column) => [key, cells[row * keys.length + column]])),
  );
}

export class VitestTests {
  module: Record<string, unknown>;
  #report: Report;
  #expectations: Expectations = createExpect();
  #root: Entry = entry("", true);
  /** The suite being collected; none once tests run. */
  #current: Entry | undefined = this.#root;

  constructor(report: Report) {
    this.#report = report;
    const test = this.#declarer(false, {});
    const suite = this.#declarer(true, {});
    const vi = createVi();
    this.module = { test, it: test, describe: suite, suite, vi, vitest: vi, assert: chai.assert };
    this.module.expect = this.#expectations.expect;
    for (const name of ["beforeAll", "afterAll", "beforeEach", "afterEach"] as const) {
      this.module[name] = (body: Body, timeout = HOOK_MS): void =>
        void this.#open().hooks[name].push({ body, timeout });
    }
    without(
      this.module,
      "Vitest's ",
      "expectTypeOf assertType bench inject onTestFinished onTestFailed aroundEach aroundAll",
    );
  }

  async run(): Promise<void> {
    await this.#collect(this.#root);
    this.#current = undefined;
    select(this.#root);
    await this.#runSuite([this.#root]);
  }

  #open(): Entry {
    if (!this.#current) throw new Error("Tests, suites and hooks cannot be declared inside a test.");
    return this.#current;
  }

  #declarer(suite: boolean, preset: Options): object {
    const declare = (title: unknown, args: unknown[], bind: (body: Body) => Body = (body) => body): void => {
      const given = (args.find((arg) => typeof arg === "object") ?? {}) as Options;
      checkOptions(given, "skip todo only fails timeout concurrent sequential");
      const parent = this.#open();
      const body = args.find((arg) => typeof arg === "function") as Body | undefined;
      const own = typeof title === "function" ? title.name : String(title);
      const timeout = args.find((arg) => typeof arg === "number") ?? given.timeout ?? parent.timeout;
      const options = { ...given, ...preset, timeout };
      parent.children.push({
        ...entry(parent.name ? `${parent.name} > ${own}` : own, suite),
        ...options,
        skip: parent.skip || options.skip || options.todo || !body,
        body: body && bind(body),
        declared: new Error(),
      });
    };
    const cases =
      (spread: boolean) =>
      (table: unknown[], ...cells: unknown[]) =>
      (title: string, ...args: unknown[]): void => {
        const rows = rowsOf(table, cells);
        const lists = rows.every(Array.isArray);
        rows.forEach((row, index) => {
          const bind =
            (body: Body): Body =>
            (context) =>
              spread ? body(...(lists ? (row as unknown[]) : [row])) : body(row, context);
          declare(titleOf(String(title), Array.isArray(row) ? row : [row], index), args, bind);
        });
      };
    const and = (more: Options): object => this.#declarer(suite, { ...preset, ...more });
    const api = Object.assign((title: unknown, ...args: unknown[]): void => declare(title, args), {
      each: cases(true),
      for: cases(false),
      skipIf: (condition: unknown): object => and(condition ? { skip: true } : {}),
      runIf: (condition: unknown): object => and(condition ? {} : { skip: true }),
    });
    for (const flag of ["skip", "todo", "only", "fails", "concurrent", "sequential"]) {
      Object.defineProperty(api, flag, { get: () => and({ [flag]: true }) });
    }
    return without(api, suite ? "describe." : "test.", "extend scoped shuffle");
  }

  async #collect(suite: Entry): Promise<void> {
    this.#current = suite;
    suite.broken = await this.#report.attempt(() => suite.body?.(this.module.test), HOOK_MS);
    for (const child of suite.children) if (child.suite) await this.#collect(child);
  }

  async #runSuite(path: Entry[], inherited?: Failure): Promise<void> {
    const suite = path[path.length - 1];
    if (suite.broken) return this.#report.add(suite.name, suite.broken, suite.declared);
    if (path.length > 1 && !suite.children.length) {
      if (suite.skip) return this.#report.skip(suite.name);
      return this.#report.add(suite.name, { thrown: new Error("No test was found in this suite.") }, suite.declared);
    }
    const active = willRun(suite) && !inherited;
    const cleanups: Hook[] = [];
    const failure = active ? await this.#setUp(suite.hooks.beforeAll, cleanups) : inherited;
    for (const child of suite.children) {
      if (child.suite) await this.#runSuite([...path, child], failure);
      else if (child.skip) this.#report.skip(child.name);
      else if (failure) this.#report.add(child.name, failure, child.declared);
      else await this.#runTest(child, path);
    }
    const late = active && (await this.#tearDown([...cleanups, ...suite.hooks.afterAll]));
    if (late) this.#report.add(`${suite.name} (afterAll)`.trim(), late, suite.declared);
  }

  async #runTest(test: Entry, path: Entry[]): Promise<void> {
    const skipping = new Error("The test was skipped.");
    const context = without(
      {
        expect: this.module.expect,
        task: { name: test.name.split(" > ").at(-1) },
        skip(condition?: unknown): void {
          if (condition !== false) throw skipping;
        },
      },
      "The context's ",
      "onTestFinished onTestFailed annotate",
    );
    const checkCount = this.#expectations.count();
    const cleanups: Hook[] = [];
    const body = async (): Promise<void> => {
      await test.body?.(context);
      checkCount();
    };
    let failure = await this.#setUp(
      path.flatMap((suite) => suite.hooks.beforeEach),
      cleanups,
      context,
    );
    failure ??= await this.#report.attempt(body, test.timeout ?? TEST_MS);
    const skipped = failure?.thrown === skipping;
    if (test.fails) failure = failure ? undefined : { thrown: new Error("The test was expected to fail.") };
    const late = await this.#tearDown([...cleanups, ...path.flatMap((suite) => suite.hooks.afterEach)], context);
    if (skipped && !late) this.#report.skip(test.name);
    else this.#report.add(test.name, skipped ? late : (failure ?? late), test.declared);
  }

  /** Stops at the first failure. A function that a hook returns is its cleanup. */
  async #setUp(hooks: Hook[], cleanups: Hook[], context?: object): Promise<Failure> {
    for (const { body, timeout } of hooks) {
      const failure = await this.#report.attempt(async () => {
        const cleanup = await body(context);
        if (typeof cleanup === "function") cleanups.push({ body: () => cleanup(), timeout });
      }, timeout);
      if (failure) return failure;
    }
    return undefined;
  }

  /** Runs every hook, the last first. */
  async #tearDown(hooks: Hook[], context?: object): Promise<Failure> {
    let first: Failure;
    for (const { body, timeout } of hooks.toReversed()) {
      const failure = await this.#report.attempt(() => body(context), timeout);
      first ??= failure;
    }
    return first;
  }
}
