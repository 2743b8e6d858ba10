import type { CreateOptions, Verdict, Withdrawable } from "../../sdk/create-options";

/** Whoever can answer for the user. */
export type Answerer = Pick<CreateOptions, "approve" | "answer">;

type Put = (answerer: Answerer) => void;

/** An agent's approvals and questions. Each is put to every panel, also one that opens later, and the first answer counts. */
export class Asking {
  readonly #answerers: Set<Answerer> = new Set();
  readonly #waiting: Set<Put> = new Set();
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  readonly options: Required<Answerer> = {
    approve: (request, { signal }) => this.#ask<Verdict>(signal, false, (to, call) => to.approve?.(request, call)),
    answer: (question, { signal }) => this.#ask(signal, "", (to, call) => to.answer?.(question, call)),
  };

  add(answerer: Answerer, left: AbortSignal): void {
    this.#answerers.add(answerer);
    left.addEventListener("abort", () => this.#answerers.delete(answerer));
    for (const put of this.#waiting) put(answerer);
  }

  async #ask<Answer>(
    withdrawn: AbortSignal,
    unanswered: Answer,
    ask: (answerer: Answerer, call: Withdrawable) => Answer | Promise<Answer> | undefined,
  ): Promise<Answer> {
    if (withdrawn.aborted) return unanswered;
    const { promise, resolve } = Promise.withResolvers<Answer>();
    const over = new AbortController();
    withdrawn.addEventListener("abort", () => resolve(unanswered), { signal: over.signal });
    const put: Put = (answerer) =>
      void Promise.try(ask, answerer, { signal: over.signal }).then(
        (answer) => answer === undefined || resolve(answer),
        () => {}, // A panel that closes has not said no.
      );
    this.#waiting.add(put);
    this.#answerers.forEach(put);
    this.#changed();
    const answer = await promise;
    this.#waiting.delete(put);
    over.abort();
    this.#changed();
    return answer;
  }
}
