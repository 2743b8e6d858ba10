// The facts that the page has given this sandbox, and what happens when one is lacking.
import type { Remote } from "../../../../platform/rpc";
import { type Change, type Fact, type Facts, type Key, type Problem, split } from "../../files/facts";
import type { Lack, Page, Start } from "../../protocol";

/** It has a code so that a search, such as a glob, passes over it and gathers the other misses too. */
export class Miss extends Error {
  readonly code: string = "EAGAIN";
}

/** What the guard or the storage has said of a path. */
export class Refusal extends Error {
  readonly code: string;

  constructor({ code, message }: Problem) {
    super(message);
    this.code = code;
  }
}

/** One run of a settled function. */
interface Round {
  ahead: boolean;
  missed: Lack[];
}

interface Request {
  lacks: Map<string, Lack>;
  done: Promise<void>;
}

const withheld: Fact = { error: { code: "denied", message: "It is not read ahead." } };

export class Mirror {
  readonly used: Set<Key> = new Set();
  /** Counts them, so that a caller can tell that one was swallowed. */
  misses: number = 0;
  #page: Remote<Page>;
  #hold: <Value>(work: Promise<Value>) => Promise<Value>;
  #facts: Facts = new Map();
  #refusal: Problem | undefined;
  /** What was asked for ahead. Those that are still not facts were withheld. */
  #tried: Set<Key> = new Set();
  #guessed: Set<Key> = new Set();
  #round: Round | undefined;
  #requests: Map<boolean, Request> = new Map();

  constructor(page: Remote<Page>, hold: <Value>(work: Promise<Value>) => Promise<Value>) {
    this.#page = page;
    this.#hold = hold;
  }

  /** Gives the paths that were looked at and have changed. */
  update({ outdated, facts, refusal }: Start): string[] {
    const changed = outdated.filter((key) => this.used.delete(key)).map((key) => split(key)[1]);
    for (const key of outdated) this.#facts.delete(key);
    for (const [key, fact] of facts) this.#facts.set(key, fact);
    this.#refusal = refusal;
    this.#tried.clear();
    this.#guessed.clear();
    return [...new Set(changed)];
  }

  known(key: Key): Fact | undefined {
    const fact = this.#facts.get(key);
    if (fact) this.used.add(key);
    return fact;
  }

  /** `goal` is what the caller is after in the end, which the page fetches with all that lies on the way. */
  need(key: Key, goal: Key = key): Fact {
    const round = this.#round;
    const fact = this.known(key) ?? (round?.ahead && this.#tried.has(key) ? withheld : undefined);
    if (fact?.error) throw new Refusal(fact.error);
    if (fact) return fact;
    this.misses++;
    if (round) round.missed.push([key, goal]);
    else void this.#page.miss.asEvent([key, goal]);
    throw this.miss();
  }

  startAgain(): never {
    void this.#page.miss.asEvent();
    throw this.miss();
  }

  miss(): Miss {
    return new Miss("The sandbox has yet to fetch a file.");
  }

  /** Goes on as if nothing were at the path. */
  guessMissing(path: string): void {
    if (!this.#round?.ahead) this.#guess(`stat:${path}`, false);
  }

  /** Throws if the path is known, or guessed, not to be writable. */
  permit(path: string): void {
    const fact = this.#facts.get(`write:${path}`);
    if (!fact) this.#guess(`write:${path}`, Boolean(this.#refusal));
    const problem = fact ? fact.error : this.#refusal;
    if (problem) throw new Refusal(problem);
  }

  tell(change: Change): void {
    void this.#page.change.asEvent(change);
  }

  async settled<Value>(work: () => Value, { ahead = false }: { ahead?: boolean } = {}): Promise<Value> {
    for (;;) {
      const [outer, round]: [Round | undefined, Round] = [this.#round, { ahead, missed: [] }];
      const misses = this.misses;
      this.#round = round;
      try {
        const value = work();
        if (round.missed.length === 0) return value;
      } catch (thrown) {
        if (round.missed.length === 0) throw thrown;
      } finally {
        this.#round = outer;
        this.misses = misses;
      }
      await this.#fetch(round);
    }
  }

  #guess(key: Key, refused: boolean): void {
    if (!this.#guessed.has(key)) void this.#page.guess.asEvent({ key, refused });
    this.#guessed.add(key);
  }

  #fetch({ ahead, missed }: Round): Promise<void> {
    const send = async (lacks: Request["lacks"]): Promise<void> => {
      // The others that one answer has woken get to ask too.
      for (let turn = 0; turn < 8; turn++) await undefined;
      this.#requests.delete(ahead);
      for (const [key, fact] of await this.#page.fetch([...lacks.values()], ahead)) this.#facts.set(key, fact);
      if (ahead) for (const [key] of lacks.values()) this.#tried.add(key);
    };
    const lacks = this.#requests.get(ahead)?.lacks ?? new Map();
    const request = this.#requests.get(ahead) ?? { lacks, done: this.#hold(send(lacks)) };
    this.#requests.set(ahead, request);
    for (const lack of missed) lacks.set(lack.join(), lack);
    return request.done;
  }
}
