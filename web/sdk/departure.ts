// Tells whether a tool is taking the page elsewhere. A page that unloads cannot wait for the runtime, so this is kept here.
import { messageOf } from "../platform/failure";
import { placeOf, type Ticket } from "./ticket";
import type { Step } from "./types.gen";

/** How long after a tool's result a navigation is still the tool's: apps show "Saved" first. */
const GRACE_MS = 3000;
/** A download or a 204 ends a navigation without any event. */
const HOLD_MS = 15_000;
/** The last answers of tools, up to this many and this long, travel with the ticket. */
const MAX_ANSWERS = 16;
const MAX_ANSWER = 64 << 10;

function pause(ms: number, ...signals: AbortSignal[]): Promise<void> {
  const over = AbortSignal.any([AbortSignal.timeout(ms), ...signals]);
  return new Promise((resolve) => (over.aborted ? resolve() : over.addEventListener("abort", () => resolve())));
}

function submitsToolForm({ sourceElement: source }: NavigateEvent): boolean {
  const form = source instanceof HTMLFormElement ? source : (source as HTMLButtonElement | null)?.form;
  return form?.matches("[toolname]") ?? false;
}

export class Departure {
  /** The run's last step, while there is a run. */
  #step: Step | undefined;
  /** The calls that are running the page's code. */
  readonly #calls: Set<string> = new Set();
  readonly #answers: Map<string, string> = new Map();
  #approvals: number = 0;
  #lastResult: number = Number.NEGATIVE_INFINITY;
  #leaving: { url: string; type: NavigationType; calls: string[]; hold: AbortController } | undefined;

  /** Answers a step as wasm/page/steps.go asks. */
  async step(step: Step, signal: AbortSignal): Promise<string> {
    const { call = "", done } = step;
    this.#step = step;
    if (done) {
      this.#calls.delete(call);
      this.#lastResult = performance.now();
      return this.#leaving?.hold.signal.aborted === false ? this.#leaving.url : "";
    }
    while (this.#leaving?.hold.signal.aborted === false && !signal.aborted) {
      const { hold } = this.#leaving;
      await pause(HOLD_MS, hold.signal, signal);
      hold.abort();
      // A navigation that replaces another begins right after that one's error.
      await pause(0);
    }
    // Some vendors use a call's id again in a later reply.
    this.#answers.delete(call);
    if (call && !signal.aborted) this.#calls.add(call);
    return "";
  }

  /** A call that waits for approval has not run, so it is not why the page leaves. */
  async approving<Verdict>(ask: () => Verdict): Promise<Awaited<Verdict>> {
    this.#approvals++;
    try {
      return await ask();
    } finally {
      this.#approvals--;
    }
  }

  /** Runs a tool and keeps its answer, since a page can unload before the runtime has stored it. */
  async executing<Result>(call: string, execute: () => Promise<Result>): Promise<Result> {
    const running = execute();
    await running
      .then(
        (result) => this.#keep(call, { result }),
        (thrown) => this.#keep(call, { error: Object(thrown).message ?? messageOf(thrown) }),
      )
      .catch(() => {}); // An answer that is not JSON is the caller's to report.
    return running;
  }

  /** Keeps the answer of the page action that is taking the page elsewhere, in the same way. */
  async operating<Answer>(serve: () => Promise<Answer>): Promise<Answer> {
    const result = await serve();
    const [call, another] = this.#leaving?.calls ?? [];
    if (call && !another && Object.keys(Object(result)).join() === "text") this.#keep(call, { result });
    return result;
  }

  begin(event: NavigateEvent): void {
    const { url, sameDocument } = event.destination;
    if (sameDocument || event.downloadRequest !== null || !/^https?:/.test(url)) return;
    this.cancel();
    const calls = this.#approvals > 0 ? [] : [...this.#calls];
    const byScript = calls.length > 0 || performance.now() - this.#lastResult < GRACE_MS;
    // Of what a person does, only submitting the form that the agent filled belongs to a call.
    if (!this.#step || !(event.userInitiated ? submitsToolForm(event) : byScript)) return;
    this.#leaving = { url: placeOf(url), type: event.navigationType, calls, hold: new AbortController() };
  }

  cancel(): void {
    this.#leaving?.hold.abort();
    this.#leaving = undefined;
  }

  endRun(): void {
    this.#step = undefined;
    this.#lastResult = Number.NEGATIVE_INFINITY;
    this.cancel();
  }

  /** There is one only if the run leaves with the page. */
  ticket(workspace: string): Ticket | undefined {
    if (!this.#step || !this.#leaving) return undefined;
    const [{ conversation, from }, { type, calls }] = [this.#step, this.#leaving];
    return { type, workspace, conversation, from, calls, answers: Object.fromEntries(this.#answers) };
  }

  #keep(call: string, answer: object): void {
    const json = this.#calls.has(call) && JSON.stringify(answer);
    if (json && json.length <= MAX_ANSWER) this.#answers.set(call, json);
    for (const old of [...this.#answers.keys()].slice(0, -MAX_ANSWERS)) this.#answers.delete(old);
  }
}
