import { signal } from "@preact/signals";
import type { CreateOptions, Verdict } from "../../sdk/create-options";

export type ApprovalRequest = Parameters<NonNullable<CreateOptions["approve"]>>[0];

export interface Question {
  id: number;
  request: ApprovalRequest;
  answer(verdict: Verdict): void;
}

/** The questions that wait for the user, oldest first. */
export class Approvals {
  readonly waiting = signal<Question[]>([]);
  #count = 0;

  ask(request: ApprovalRequest, signal: AbortSignal): Promise<Verdict> {
    if (signal.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const id = ++this.#count;
      const answer = (verdict: Verdict): void => {
        this.waiting.value = this.waiting.value.filter((question) => question.id !== id);
        resolve(verdict);
      };
      signal.addEventListener("abort", () => answer(false), { once: true });
      this.waiting.value = [...this.waiting.value, { id, request, answer }];
    });
  }

  denyAll(): void {
    for (const question of this.waiting.value) question.answer(false);
  }
}
