// SQLite cannot see the locks of other programs from here, so it takes itself for the last user of
// a database. Even a query then folds the -wal or -journal into the file, and deletes it. So while
// a database is open its side files live in memory, and are staged only with a change to its rows.
import type { FileSystem, Node } from "./emscripten";
import type { Entry } from "./entries";

const sideName: RegExp = /^(.+)-(wal|journal|shm)$/;
const magic: string = "SQLite format 3\0";
const readWrite: number = 2;

export interface Side {
  node: Entry;
  /** The page has a file of this name. */
  lent: boolean;
  written?: boolean;
}

export class Databases {
  #fs: FileSystem;
  /** The side files that SQLite has touched, by name. */
  #sides: Map<Entry, Map<string, Side>> = new Map();

  constructor(fs: FileSystem) {
    this.#fs = fs;
  }

  /** The open database that a file of this name belongs to. */
  of({ parent, name }: Pick<Node, "parent" | "name">): Entry | undefined {
    const own = sideName.exec(name)?.[1];
    if (!own) return undefined;
    const stream = this.#fs.streams.find((stream) => stream?.node.parent === parent && stream.node.name === own);
    const file: Entry | undefined = stream?.node;
    if (!stream || !file?.loaded) return undefined;
    if (file.usedBytes === 0) return stream.flags & readWrite ? file : undefined;
    return String.fromCharCode(...(file.contents?.subarray(0, magic.length) ?? [])) === magic ? file : undefined;
  }

  /** Notes that a file was touched, and gives its record if it is a side file. */
  touch(node: Entry, created: boolean = false): Side | undefined {
    const database = this.of(node);
    if (!database) return undefined;
    const sides = this.#sides.get(database) ?? new Map<string, Side>();
    const side = Object.assign(sides.get(node.name) ?? { lent: !created }, { node });
    this.#sides.set(database, sides.set(node.name, side));
    return side;
  }

  isRemoved(parent: Entry, name: string): boolean {
    const database = this.of({ parent, name });
    return Boolean(database && this.#sides.get(database)?.get(name)?.node.removed);
  }

  /** Whether writes to a file can only be its log's: a transaction of the code's own writes to the log first. */
  isReplaying(file: Entry): boolean {
    return this.#fs.streams.some((stream) => stream && isLog(stream.node) && this.of(stream.node) === file);
  }

  sidesOf(database: Entry): Side[] {
    return [...(this.#sides.get(database)?.values() ?? [])];
  }

  /** Goes back to the page's files, once a database is closed and any change is staged. */
  close(database: Entry): void {
    if (!this.#sides.has(database)) return;
    for (const { node } of this.sidesOf(database)) this.#fs.destroyNode(node);
    this.#sides.delete(database);
    Object.assign(database, { loaded: false, size: undefined });
    (database.parent as Entry).listing = undefined;
  }
}

export function isLog({ name }: Node): boolean {
  return /-(wal|journal)$/.test(name);
}
