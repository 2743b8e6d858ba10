// Guesses what else a program will want once it has missed something, since each miss costs it a new start.
import { child, type Key, parentOf, split, within } from "./facts";
import type { Source } from "./source";

const firstRoom: number = 100;
const mostRoom: number = 30_000;
const growth: number = 8;
/** So many misses are taken as unrelated. */
const fewMisses: number = 2;
const ordinarySize: number = 1 << 20;

/** One launch has one, which grows more generous as misses recur. */
export class Spread {
  #source: Source;
  #missed: string[] = [];
  #root: string | undefined;
  #room: number = firstRoom;
  #wasFull: boolean = false;

  constructor(source: Source) {
    this.#source = source;
  }

  async around(key: Key): Promise<void> {
    const [op, asked] = split(key);
    const path = (await this.#source.reach(key, { ahead: false })) ?? asked;
    const { facts } = this.#source;
    const size = (facts.get(`read:${path}`) ?? facts.get(`stat:${path}`))?.info?.size ?? 0;
    const most = Math.max(ordinarySize, 4 * size);
    const inPackage = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0];
    let root = op === "list" ? path : parentOf(path);
    if (this.#root && this.#missed.length >= fewMisses) {
      await Promise.all(this.#missed.slice(-4).map((earlier) => this.#series(op, earlier, path, most)));
      if (!inPackage) root = sharedFolder(root, this.#root);
    }
    if (inPackage && this.#missed.some((earlier) => within(earlier, inPackage))) root = inPackage;
    if (this.#wasFull && this.#root && within(path, this.#root)) this.#room = Math.min(mostRoom, this.#room * growth);
    this.#missed.push(path);
    this.#root = root;
    await this.#source.reach(`read:${path}`, { ahead: true, most });
    this.#wasFull = await this.#tree(root, most);
  }

  /** Two paths that differ in one folder's name stand for that path in each folder beside it. */
  async #series(op: string, earlier: string, path: string, most: number): Promise<void> {
    const [these, those] = [earlier.split("/"), path.split("/")];
    const differing = those.flatMap((name, index) => (name === these[index] ? [] : [index]));
    if (these.length !== those.length || differing.length !== 1) return;
    const listing = this.#source.facts.get(`list:${those.slice(0, differing[0]).join("/") || "/"}`);
    const folders = listing?.entries?.filter(({ folder }) => folder) ?? [];
    const paths = folders.map(({ name }) => those.with(differing[0], name).join("/"));
    await Promise.all(
      paths.map((one) => this.#source.reach(`${op === "list" ? op : "read"}:${one}`, { ahead: true, most })),
    );
  }

  /** Reads level by level, and says whether the room ran out. */
  async #tree(root: string, most: number): Promise<boolean> {
    const source = this.#source;
    let room = this.#room;
    for (let level: Key[] = [`list:${root}`]; level.length > 0; ) {
      const lacking = level.filter((key) => !source.facts.has(key));
      await Promise.all(lacking.slice(0, room).map((key) => source.get(key, { ahead: true, most })));
      room -= lacking.length;
      if (room < 0) return true;
      level = level.flatMap((key) =>
        (source.facts.get(key)?.entries ?? [])
          .filter(({ name, real }) => !real && name !== "node_modules" && name !== ".git")
          .map(({ name, folder }): Key => `${folder ? "list" : "read"}:${child(split(key)[1], name)}`),
      );
    }
    return false;
  }
}

function sharedFolder(one: string, other: string): string {
  return within(other, one) ? one : sharedFolder(parentOf(one), other);
}
