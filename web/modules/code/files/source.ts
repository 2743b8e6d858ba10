// Fetches facts through one call's guard, many at a time, and keeps them for that call's launches.
import type { GatherRequest, Job } from "../../../sdk/tasks";
import type { Lack } from "../protocol";
import {
  child,
  type Fact,
  type Facts,
  type Info,
  type Key,
  parentOf,
  split,
  stores,
  targetOf,
  toolPath,
} from "./facts";

/** tools/task/gather.go's Found. */
type Found = Fact & { status?: "same" | "withheld" | "later"; length?: number };

export interface Manner {
  /** Nobody is asked, and what would need a question stays unknown. */
  ahead: boolean;
  /** A larger file stays unknown. */
  most?: number;
}

interface Waiting extends PromiseWithResolvers<void> {
  key: Key;
  most?: number;
}

const batchSize: number = 4096;
const maxBytes: number = 512 << 20;
const maxLinks: number = 40;
const full: Fact = {
  error: { code: "no_memory", message: `The sandbox holds at most ${maxBytes >> 20} MiB of files in one call.` },
};

export class Source {
  readonly facts: Facts = new Map();
  /** Their keys, in the order of their coming. */
  readonly arrived: Key[] = [];
  /** Those that a program has looked at, which the next call is likely to need. */
  readonly used: Set<Key> = new Set();
  #job: Job;
  /** An earlier call's. None is served until the runtime has confirmed it. */
  #earlier: Facts;
  #bytes: number = 0;
  #open: Map<string, Promise<void>> = new Map();
  #queues: { ahead: Waiting[]; needed: Waiting[] } = { ahead: [], needed: [] };
  #names: WeakMap<Fact, Map<string, Info>> = new WeakMap();

  constructor(job: Job, earlier: Facts) {
    this.#job = job;
    this.#earlier = earlier;
  }

  async get(key: Key, { ahead, most }: Manner): Promise<Fact | undefined> {
    if (this.facts.has(key)) return this.facts.get(key);
    const id = `${ahead} ${most} ${key}`;
    const open = this.#open.get(id) ?? this.#enqueue(key, ahead, most).finally(() => this.#open.delete(id));
    this.#open.set(id, open);
    await open;
    return this.facts.get(key);
  }

  /** Gets what a mirror lacks, and spares it the misses that would follow on the way to its goal. */
  async supply([key, goal]: Lack, ahead: boolean): Promise<void> {
    await this.reach(goal, { ahead });
    const [op, path] = split(key);
    if (op !== "stat" || !this.facts.get(`read:${path}`)?.info) await this.get(key, { ahead });
  }

  /** Gets a key whose path may have links, with the listings on the way. It gives the real path, if that exists. */
  async reach(key: Key, manner: Manner): Promise<string | undefined> {
    const [op, path] = split(key);
    let [at, steps, links, folder] = ["/", stepsOf(path), 0, true];
    if (stores.includes(steps[0])) at += steps.shift();
    while (steps.length > 0 && folder) {
      const name = steps.shift() as string;
      const listing = await this.get(`list:${at}`, manner);
      at = child(at, name);
      const entry = (listing && this.#entry(listing, name)) ?? this.facts.get(`stat:${at}`)?.info;
      if (!entry) return undefined;
      const target = targetOf(entry) ?? at;
      folder = entry.folder || target !== at;
      if (target !== at && ++links > maxLinks) return undefined;
      if (target !== at) [at, steps] = ["/", [...stepsOf(target), ...steps]];
    }
    if (steps.length > 0) return undefined;
    if (folder && op === "list") await this.get(`list:${at}`, manner);
    // Whoever looks ahead at a file's size is about to read it.
    if (!folder && op === "stat" && manner.ahead) await this.get(`read:${at}`, { ahead: true, most: 1 << 20 });
    else if (!folder && op !== "list") await this.get(`${op}:${at}`, manner);
    return at;
  }

  /** Forgets what changes at these paths have outdated. */
  forget(paths: string[]): void {
    const changed = new Set(paths);
    const above = new Set(paths.flatMap(lineage));
    for (const key of paths.length > 0 ? this.facts.keys() : []) {
      const [op, path] = split(key);
      if (op === "write" || !(above.has(path) || lineage(path).some((step) => changed.has(step)))) continue;
      this.#bytes -= this.facts.get(key)?.data?.length ?? 0;
      this.facts.delete(key);
      // So that the next launch starts with it again.
      this.used.add(key);
    }
  }

  #entry(listing: Fact, name: string): Info | undefined {
    const names = this.#names.get(listing) ?? new Map(listing.entries?.map((entry) => [entry.name, entry]));
    this.#names.set(listing, names);
    return names.get(name);
  }

  #enqueue(key: Key, ahead: boolean, most?: number): Promise<void> {
    const queue = ahead ? this.#queues.ahead : this.#queues.needed;
    const waiting = { key, most, ...Promise.withResolvers<void>() };
    if (queue.push(waiting) === 1) queueMicrotask(() => void this.#drain(queue.splice(0), ahead));
    return waiting.promise;
  }

  async #drain(queue: Waiting[], ahead: boolean): Promise<void> {
    while (queue.length > 0) {
      const batch = queue.splice(0, batchSize);
      try {
        const found = await this.#gather(batch, ahead);
        batch.forEach((waiting, index) => {
          if (found[index].status === "later") queue.push(waiting);
          else waiting.resolve(this.#keep(waiting.key, found[index], ahead));
        });
      } catch (thrown) {
        for (const { reject } of batch) reject(thrown);
      }
    }
  }

  async #gather(batch: Waiting[], ahead: boolean): Promise<Found[]> {
    const wants: GatherRequest["wants"] = batch.map(({ key, most }) => {
      const [op, path] = split(key);
      // What is only a guess may take half of the room.
      return {
        op,
        path: toolPath(path),
        have: this.#earlier.get(key)?.version,
        most: this.#bytes > (most ? maxBytes / 2 : maxBytes) ? 1 : most,
      };
    });
    const answer = await this.#job.gather({ wants, ahead });
    let at = 4 + new DataView(answer).getUint32(0, true);
    const found: Found[] = JSON.parse(new TextDecoder().decode(new Uint8Array(answer, 4, at - 4)));
    found.forEach((one, index) => {
      if (wants[index].op !== "read" || one.status || one.error) return;
      one.data = new Uint8Array(answer.slice(at, at + (one.length ?? 0)));
      at += one.data.length;
    });
    return found;
  }

  #keep(key: Key, { status, length: _, ...fact }: Found, ahead: boolean): void {
    if (this.facts.has(key)) return;
    const earlier = this.#earlier.get(key);
    if (status === "withheld") {
      if (fact.info) this.#keep(`stat:${split(key)[1]}`, { info: fact.info }, ahead);
      if (!ahead) this.#add(key, full);
      return;
    }
    // A kept sandbox knows what has changed by a fact's identity.
    const kept = earlier && (status === "same" || alike(earlier, fact)) ? earlier : fact;
    if (kept.data) Object.assign(kept, { version: fact.version, info: fact.info });
    this.#add(key, kept);
  }

  #add(key: Key, fact: Fact): void {
    this.facts.set(key, fact);
    this.arrived.push(key);
    this.#bytes += fact.data?.length ?? 0;
  }
}

function alike(one: Fact, other: Fact): boolean {
  const [these, those] = [one.data, other.data];
  if (!these || !those) return !these && !those && JSON.stringify(one) === JSON.stringify(other);
  return these.length === those.length && these.every((byte, index) => byte === those[index]);
}

function stepsOf(path: string): string[] {
  return path.split("/").filter(Boolean);
}

/** The path and the folders above it. */
function lineage(path: string): string[] {
  return path === "/" ? [path] : [path, ...lineage(parentOf(path))];
}
