// Waits until the page has done what an action set off.
import type { Mutations } from "./mutations";
import { INPUT_EVENTS, type News, nextTask, viewsOf, type Work } from "./news";

const QUIET_MS = 60;
const GLANCE_MS = 15;
const DEADLINE_MS = 3000;
/** A server gets longer than an animation. */
const REQUEST_DEADLINE_MS = 5000;
/** What all the waits between the fields of one form may take. */
const REDRAWS_MS = 3000;
const MAX_QUESTIONS = 5;
const LONG_ANIMATION_MS = 1500;
/** Enough for frameworks that draw at the end of the task. */
const MICROTASKS = 8;

export class Settling {
  /** Whether the action changed any node, seen or not. */
  mutated: boolean = false;
  readonly #began: number = performance.now();
  readonly #mutations: Mutations;
  readonly #roots: (Document | ShadowRoot)[];
  readonly #stop: AbortSignal;
  readonly #earlier: Set<Animation | Element>;
  /** The nodes that changed in the very task of an input, which is the action's doing even if they tick. */
  readonly #answered: WeakSet<Node> = new WeakSet();
  readonly #open: Record<Work, number> = { timer: 0, request: 0 };
  #inputs: number = 0;
  #start: number = 0;
  #questions: number = 0;
  #stirred: number = 0;
  #redraws: number = 0;
  #wake: () => void = () => {};

  /** `stop` cuts every wait short, and `ended` ends the watch. */
  constructor(mutations: Mutations, roots: Set<Document | ShadowRoot>, stop: AbortSignal, ended: AbortSignal) {
    [this.#mutations, this.#roots, this.#stop] = [mutations, [...roots], stop];
    this.#earlier = new Set([...this.#animations(), ...this.#busy()]);
    mutations.flush();
    mutations.listener = (node) => this.#changed(node);
    stop.addEventListener("abort", () => this.#wake(), { signal: ended });
    ended.addEventListener("abort", () => {
      mutations.flush();
      mutations.listener = undefined;
    });
    const options = { capture: true, signal: ended };
    for (const view of viewsOf(self)) {
      for (const type of INPUT_EVENTS) view.addEventListener(type, () => this.#input(), options);
      view.addEventListener("scroll", () => this.#stir(), options);
    }
  }

  hear(news: News): void {
    if (news.kind === "work") this.#open[news.work] = Math.max(0, this.#open[news.work] + news.change);
    // The time that the user took to answer is not the page's.
    if (news.kind === "dialog" && news.shown && this.#questions++ < MAX_QUESTIONS) this.#start = performance.now();
    this.#stir();
  }

  ticks(node: Node): boolean {
    return !this.#answered.has(node) && this.#mutations.wasTicking(node, this.#began);
  }

  /** Whether the page is known to have more to do. */
  get working(): boolean {
    const isNew = (each: Animation | Element): boolean => !this.#earlier.has(each);
    const { timer, request } = this.#open;
    return timer > 0 || request > 0 || this.#busy().some(isNew) || this.#animations().some(isNew);
  }

  /** Gives whether the page came to rest in time. */
  async settle(): Promise<boolean> {
    this.#stir();
    this.#start = performance.now();
    // The page's own tasks get a turn after a long one, which would pass for quiet.
    for (let calm = 0; calm < 3; ) {
      const { working } = this;
      if (working) this.#stir();
      calm = performance.now() - this.#stirred < QUIET_MS ? 0 : calm + 1;
      const deadline = this.#open.request > 0 ? REQUEST_DEADLINE_MS : DEADLINE_MS;
      if (this.#stop.aborted || performance.now() - this.#start > deadline) return false;
      await nextTask();
      // A background tab's timers come once a second, so there a short wait is made of messages.
      if (calm === 0 && (working || !document.hidden)) await this.#glance();
    }
    return true;
  }

  /** Lets the page redraw after one field, without waiting for its timers and animations. */
  async redraw(): Promise<void> {
    const start = performance.now();
    for (let turn = 0; turn < 3; turn++) await nextTask();
    while (this.#open.request > 0 && !this.#stop.aborted && this.#redraws + performance.now() - start < REDRAWS_MS) {
      await this.#glance();
      await nextTask();
    }
    this.#redraws += performance.now() - start;
  }

  #glance(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, GLANCE_MS);
    });
  }

  #stir(): void {
    this.#stirred = performance.now();
    if (document.hidden) this.#wake();
  }

  #changed(node: Node): void {
    if (this.#inputs > 0) this.#answered.add(node);
    else if (this.#mutations.wasTicking(node, this.#began)) return;
    this.mutated = true;
    this.#stir();
  }

  async #input(): Promise<void> {
    this.#inputs++;
    for (let turn = 0; turn < MICROTASKS; turn++) await null;
    this.#mutations.flush();
    this.#inputs--;
  }

  #busy(): Element[] {
    return this.#roots.flatMap((root) => [...root.querySelectorAll("[aria-busy=true]")]);
  }

  /** Those that will soon end. A spinner's never does. */
  #animations(): Animation[] {
    return this.#roots
      .flatMap((root) => root.getAnimations())
      .filter(
        ({ playState, effect }) =>
          playState === "running" && Number(effect?.getComputedTiming().endTime) <= LONG_ANIMATION_MS,
      );
  }
}
