// What one driver's launches keep of the files from one call to the next.
import type { Job } from "../../../sdk/tasks";
import type { Facts, Key } from "./facts";
import { Source } from "./source";

const maxKeptBytes: number = 128 << 20;

export class Shelf {
  #sources: WeakMap<Job, Source> = new WeakMap();
  #last: Facts = new Map();

  /** The call's source, holding what the last call used as far as that is still allowed, and as it is now. */
  async open(job: Job): Promise<Source> {
    const known = this.#sources.get(job);
    const source = known ?? new Source(job, this.#last);
    this.#sources.set(job, source);
    const likely: Key[] = [...this.#last.keys(), "list:/"];
    await Promise.all(likely.map((key) => source.get(key, { ahead: true, most: maxKeptBytes })));
    return source;
  }

  /** Remembers what the call has used so far. */
  keep({ facts, used }: Source): void {
    let room = maxKeptBytes;
    this.#last = new Map();
    for (const key of used) {
      const fact = facts.get(key) ?? {};
      const size = fact.data?.length ?? 0;
      if (size > room || key.startsWith("write:")) continue;
      room -= size;
      this.#last.set(key, fact);
    }
  }
}
