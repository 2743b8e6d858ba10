import { signal } from "@preact/signals";
import { failure } from "../kit/problem";

export interface Asked {
  question: string;
  options?: string[];
  /** Set when an MCP server asks. */
  origin?: string;
}

export interface OpenQuestion extends Asked {
  id: number;
  answer(text: string): void;
  withdraw(): void;
}

/** What the agent has asked with ask_user, oldest first. */
export class Questions {
  readonly waiting = signal<OpenQuestion[]>([]);
  #count = 0;

  ask(asked: Asked, signal: AbortSignal): Promise<string> {
    const id = ++this.#count;
    return new Promise<string>((answer, reject) => {
      const withdraw = (): void => reject(failure("The user did not answer.", "Ask again if it still matters."));
      if (signal.aborted) return withdraw();
      signal.addEventListener("abort", withdraw, { once: true });
      this.waiting.value = [...this.waiting.value, { ...asked, id, answer, withdraw }];
    }).finally(() => {
      this.waiting.value = this.waiting.value.filter((question) => question.id !== id);
    });
  }

  withdrawAll(): void {
    for (const question of this.waiting.value) question.withdraw();
  }
}
