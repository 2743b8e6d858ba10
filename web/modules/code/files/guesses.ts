// A program cannot wait to hear whether it may write a file, or whether a name that it cannot see is missing or
// refused. So it guesses and goes on, and the guard judges each guess before anything that followed it counts.
import type { Fact, Key } from "./facts";
import type { Source } from "./source";

export interface Guess {
  key: Key;
  /** For a write, that it is refused. A guess at a stat is always that nothing is there. */
  refused: boolean;
}

/** Each must be judged before a result is given, even that of an endless loop. */
export const maxGuesses: number = 100_000;

export class Guesses {
  count: number = 0;
  /** The guard's answer to the first guess that was wrong. */
  wrong: [Key, Fact] | undefined;
  #source: Source;
  #offClock: <Value>(work: Promise<Value>) => Promise<Value>;
  #waiting: Guess[] = [];
  #judged: Promise<void> = Promise.resolve();

  constructor(source: Source, offClock: <Value>(work: Promise<Value>) => Promise<Value>) {
    this.#source = source;
    this.#offClock = offClock;
  }

  add(guess: Guess): void {
    this.count++;
    if (this.#waiting.push(guess) > 1) return;
    this.#judged = this.#judged.then(() => this.#judge(this.#waiting.splice(0)));
    this.#judged.catch(() => {}); // Whoever asks `right` hears of it.
  }

  /** Whether all guesses so far were. */
  async right(): Promise<boolean> {
    await this.#judged;
    return !this.wrong;
  }

  /** The user is asked in the program's order, and about nothing that came of a wrong guess. */
  async #judge(guesses: Guess[]): Promise<void> {
    const plain = await Promise.all(guesses.map(({ key }) => this.#source.get(key, { ahead: true })));
    for (const [index, { key, refused }] of guesses.entries()) {
      if (this.wrong) return;
      const fact = plain[index] ?? (await this.#offClock(this.#source.get(key, { ahead: false }))) ?? {};
      const right = key.startsWith("write:") ? refused === Boolean(fact.error) : !fact.info && !refuses(fact);
      if (!right) this.wrong = [key, fact];
    }
  }
}

function refuses({ error }: Fact): boolean {
  return error?.code === "denied";
}
