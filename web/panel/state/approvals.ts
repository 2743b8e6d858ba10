import type { CreateOptions } from "../../sdk/agent";
import { Cell } from "./cell";

export type ApprovalRequest = Parameters<NonNullable<CreateOptions["approve"]>>[0];

export interface Question {
  id: number;
  request: ApprovalRequest;
  answer(allowed: boolean): void;
}

/** The questions that wait for the user, oldest first. */
export class Approvals {
  readonly waiting = new Cell<Question[]>([]);
  #count = 0;

  ask(request: ApprovalRequest, signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const id = ++this.#count;
      const answer = (allowed: boolean): void => {
        this.waiting.value = this.waiting.value.filter((question) => question.id !== id);
        resolve(allowed);
      };
      signal.addEventListener("abort", () => answer(false), { once: true });
      this.waiting.value = [...this.waiting.value, { id, request, answer }];
    });
  }

  denyAll(): void {
    for (const question of this.waiting.value) question.answer(false);
  }
}
