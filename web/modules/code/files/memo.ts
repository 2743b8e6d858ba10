// An outcome that stands for as long as the files that it came from do.
import type { Outcome } from "../launch";
import type { Facts } from "./facts";
import type { Source } from "./source";

export class Memo {
  readonly #request: string;
  readonly #outcome: Outcome;
  readonly #facts: Facts;

  constructor(request: string, outcome: Outcome, { used, facts }: Source) {
    this.#request = request;
    this.#outcome = outcome;
    this.#facts = new Map([...used].map((key) => [key, facts.get(key) ?? {}]));
  }

  /** The outcome, if the request is the same and this call's guard gives the same of every file. */
  async recall(request: string, source: Source): Promise<Outcome | undefined> {
    if (request !== this.#request) return undefined;
    // A fact that has not changed keeps its identity.
    const checks = [...this.#facts].map(async ([key, fact]) => fact === (await source.get(key, { ahead: true })));
    if ((await Promise.all(checks)).includes(false)) return undefined;
    for (const key of this.#facts.keys()) source.used.add(key);
    return this.#outcome;
  }
}
