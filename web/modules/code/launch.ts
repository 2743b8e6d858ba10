// Runs drivers in sandboxes. Nothing that a sandbox says is trusted.
import { downloadScript } from "../../platform/download";
import { load } from "../../platform/load";
import type { Job, TaskHost } from "../../sdk/tasks";
import { Compiler, type Transpiled } from "./compile/compiler";
import { RewritingThread } from "./compile/thread";
import type { Compiled, Unit } from "./compile/unit";
import { Execution, type Mirrored, type Result, type Services } from "./execution";
import { type Key, type Problem, split } from "./files/facts";
import { Memo } from "./files/memo";
import { Shelf } from "./files/shelf";
import type { Source } from "./files/source";
import { Spread } from "./files/spread";
import { runtimeName, type Start } from "./protocol";

export interface Terms {
  job: Job;
  /** The time of one start. Waiting for the user does not count. */
  seconds: number;
  /** Hears each report, also of a start that is given up later. A number that it returns is the seconds left from now. */
  heard?(event: unknown): number | undefined;
  /** The working directory, "/" unless set. */
  cwd?: string;
  env?: Record<string, string>;
  /** The temporary folder is agent://tmp itself. Otherwise it starts empty, and goes with the sandbox. */
  keepsTemp?: boolean;
  /**
   * Leaves the sandbox alive if the driver returns. The next kept launch of that driver calls it again there, with
   * the mirror brought up to date and `node.changed` set. The driver must still expect a fresh start at any call.
   */
  keep?: boolean;
  /** The driver only reads, so what it last returned stands until the input or a file that it looked at changes. */
  pure?: boolean;
}

export interface Outcome {
  /** What the driver returned, unchecked. */
  result?: unknown;
  /** What it gave `node.report` in its last start, unchecked. They are here however it ended. */
  reports: unknown[];
  output: string;
  /** What was thrown and not caught. */
  thrown?: string;
  /** Set if `process.exit()` ended it, or `process.exitCode` was not 0 when the driver returned. */
  exitCode?: number;
  /** Why the page ended it. */
  stopped?: "timeout" | "protocol";
  /** Names the files that it left half written, in a sentence. */
  unkept?: string;
}

export const strayHint: string =
  "The sandbox keeps its message port for itself. Print results instead of posting them.";

const maxStarts: number = 40;
const maxForeseen: number = 10_000;
/** A kept sandbox that is not called for so long gives its memory back. */
const idleMs: number = 10 * 60_000;

/** Why a launch failed, or undefined if it did not. */
export function causeOf({ stopped, thrown, exitCode }: Outcome, seconds: number): string | undefined {
  if (stopped === "timeout") return `The code was stopped after ${seconds} s.`;
  if (stopped) return "The code was stopped for sending the page a message that it does not take.";
  return thrown ?? (exitCode ? `The code exited with code ${exitCode}.` : undefined);
}

/** The message of a program's failure. */
export function explained(cause: string, { unkept, output }: Pick<Outcome, "unkept" | "output">): string {
  return [cause, unkept, output && `Output until then:\n${output}`].filter(Boolean).join("\n\n");
}

/** A task module has one, which keeps the files that its launches have fetched. */
export class Launcher {
  #host: TaskHost;
  #compiler: Compiler = new Compiler();
  #rewriting: RewritingThread;
  #scripts: Map<string, string> = new Map();
  #shelves: Map<string, Shelf> = new Map();
  #memos: Map<string, Memo> = new Map();
  #kept: Map<string, Mirrored & { expiry: ReturnType<typeof setTimeout> }> = new Map();

  constructor(host: TaskHost) {
    this.#host = host;
    this.#rewriting = new RewritingThread(host);
  }

  /** `driver` is an output of the drivers' table in cmd/build. Several launches may be open at once. */
  async launch(driver: string, input: unknown, terms: Terms): Promise<Outcome> {
    const { job, cwd = "/", env = {}, keepsTemp = false } = terms;
    // On a shelf of its own, a pure launch does not depend on what the driver's other launches read.
    const place = terms.pure ? `${driver} ${cwd}` : driver;
    const shelf = this.#shelves.get(place) ?? new Shelf();
    this.#shelves.set(place, shelf);
    const opening = shelf.open(job);
    opening.catch(() => {}); // It is awaited once the sandbox is on its way.
    const request = terms.pure ? JSON.stringify([input, env]) : "";
    const recalled = await this.#memos.get(place)?.recall(request, await opening);
    if (recalled) return recalled;
    let refusals: Problem[] = [];
    const foreseen: Start["foreseen"] = [];
    let spread: Spread | undefined;
    for (let starts = 1; ; starts++) {
      const refusal = refusals.length > 1 ? refusals.at(-1) : undefined;
      const result = await this.#start(driver, { input, cwd, env, keepsTemp, refusal, foreseen }, opening, terms);
      const source = await opening;
      if ("outcome" in result) {
        shelf.keep(source);
        if (terms.pure && result.returned) this.#memos.set(place, new Memo(request, result.outcome, source));
        return result.outcome;
      }
      if (starts === maxStarts) return restless("missed" in result ? result.missed : result.wrong[0]);
      spread ??= new Spread(source);
      if ("missed" in result) {
        if (result.missed) await spread.around(result.missed);
      } else if (result.wrong[0].startsWith("write:")) {
        const { error } = result.wrong[1];
        refusals = error ? [...refusals, error] : [];
      }
    }
  }

  close(): void {
    this.#rewriting.close();
    for (const driver of this.#kept.keys()) this.#take(driver)?.sandbox.stop();
  }

  async #start(
    driver: string,
    start: Omit<Start, "facts" | "outdated">,
    opening: Promise<Source>,
    terms: Terms,
  ): Promise<Result> {
    const { signal } = terms.job;
    const mirrored = (terms.keep && (await this.#resume(driver, opening))) || (await this.#fresh(driver, signal));
    const stop = (): void => mirrored.sandbox.stop();
    let result: Result | undefined;
    signal.addEventListener("abort", stop);
    try {
      const source = await opening;
      signal.throwIfAborted();
      const outdated = [...mirrored.told].flatMap(([key, fact]) => (source.facts.get(key) === fact ? [] : [key]));
      for (const key of outdated) mirrored.told.delete(key);
      const services: Services = {
        shipped: (name) => this.#script(name, signal),
        compile: (units) => this.#compile(units, terms.job),
        foresee: (module) => void (start.foreseen.length < maxForeseen && start.foreseen.push(module)),
      };
      result = await new Execution(mirrored, source, terms).run({ ...start, outdated }, services);
      return result;
    } finally {
      signal.removeEventListener("abort", stop);
      if (terms.keep && result && "returned" in result && result.returned) this.#keep(driver, mirrored);
      else stop();
    }
  }

  async #fresh(driver: string, signal: AbortSignal): Promise<Mirrored> {
    const { base } = this.#host;
    const [{ startSandbox }, runtime, input] = await Promise.all([
      load<typeof import("../sandbox/sandbox")>(base, "sandbox.js"),
      this.#script("code-runtime.js", signal),
      this.#script(driver, signal),
    ]);
    return {
      sandbox: startSandbox({ base, script: `${runtime}\n//# sourceURL=${runtimeName}`, input }),
      told: new Map(),
    };
  }

  /** The kept sandbox, unless it has read a file that is not allowed any more, which its driver may remember. */
  async #resume(driver: string, opening: Promise<Source>): Promise<Mirrored | undefined> {
    const source = await opening;
    const { facts } = source;
    const withheld = (key: Key): boolean => !facts.has(key) && facts.has(`stat:${split(key)[1]}`);
    const read = ({ told }: Mirrored): Key[] => [...told].flatMap(([key, { data }]) => (data ? [key] : []));
    // A file that was read ahead and never used looks withheld, since this call has not asked for it yet.
    const waiting = this.#kept.get(driver);
    const doubtful = waiting ? read(waiting).filter(withheld) : [];
    await Promise.all(doubtful.map((key) => source.get(key, { ahead: true })));
    const kept = this.#take(driver);
    if (!kept || !read(kept).some((key) => facts.get(key)?.error?.code === "denied" || withheld(key))) return kept;
    kept.sandbox.stop();
    return undefined;
  }

  #keep(driver: string, mirrored: Mirrored): void {
    this.#take(driver)?.sandbox.stop();
    const kept = { ...mirrored, expiry: setTimeout(() => mirrored.sandbox.stop(), idleMs) };
    this.#kept.set(driver, kept);
    mirrored.sandbox.ended.catch(() => this.#kept.get(driver) === kept && this.#take(driver));
  }

  #take(driver: string): Mirrored | undefined {
    const kept = this.#kept.get(driver);
    this.#kept.delete(driver);
    clearTimeout(kept?.expiry);
    return kept;
  }

  #compile(units: Unit[], job: Job): Promise<Compiled[]> {
    return this.#compiler.compile(units, {
      transpile: (units) => this.#host.go("esbuild.wasm").run({ op: "transpile", units }, job) as Promise<Transpiled[]>,
      rewrite: (pieces) => this.#rewriting.rewrite(pieces),
    });
  }

  async #script(name: string, signal: AbortSignal): Promise<string> {
    const script = this.#scripts.get(name) ?? (await downloadScript(this.#host.base, name, signal));
    this.#scripts.set(name, script);
    return script;
  }
}

function restless(key: Key | null): Outcome {
  const thrown = `The sandbox lacks a way to wait for files in a synchronous call, and gave up after fetching more ${maxStarts} times, last for ${key ? split(key)[1] : "a module"}. Use node:fs/promises and import().`;
  return { reports: [], output: "", thrown };
}
