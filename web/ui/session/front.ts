import { signal } from "@preact/signals";
import type { Problems } from "../kit/problem";

/** Which view is in front. */
export class Front {
  readonly view = signal("chat");
  /** Whether the chat lists the conversations in place of the messages. */
  readonly browsing = signal(false);
  readonly #problems: Problems;

  constructor(problems: Problems) {
    this.#problems = problems;
  }

  show(view: string): void {
    this.#problems.clear();
    this.browsing.value = false;
    this.view.value = view;
  }
}
