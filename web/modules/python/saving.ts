// Decides when what Python wrote is staged: when the file is closed or the code ends well, and never half.
import type { FileRequest } from "../../sdk/tasks";
import { type Databases, isLog } from "./databases";
import type { FileSystem } from "./emscripten";
import { dataOf, type Entry, errnoOf, pathOf } from "./entries";
import type { Ask } from "./protocol";
import type { Syscalls } from "./syscalls";

const writable: number = 3;

interface Writing {
  since: number;
  /** It only adds to the file's end. */
  appends: boolean;
  /** Why it could not be staged. */
  refusal?: string;
}

type Step = [op: FileRequest["op"], file: Entry];

export class Saving {
  /** Counts the beginnings and ends of writing, so that an exception can be placed among them. */
  moment: number = 0;
  #fs: FileSystem;
  #syscalls: Syscalls;
  #databases: Databases;
  #unsaved: Map<Entry, Writing> = new Map();
  /** When each staged file was last being written. */
  #saved: Map<Entry, { since: number; until: number }> = new Map();
  /** When the exceptions that ended the code were raised. */
  #raised?: number[];

  constructor(fs: FileSystem, syscalls: Syscalls, databases: Databases) {
    this.#fs = fs;
    this.#syscalls = syscalls;
    this.#databases = databases;
  }

  /** Notes a change that the page has allowed. */
  begin(file: Entry, appends: boolean = false): void {
    const writing = this.#unsaved.get(file);
    if (writing) writing.appends &&= appends;
    else this.#unsaved.set(file, { since: ++this.moment, appends });
  }

  /** Call it before a change to a file's content. */
  changing(file: Entry, appends: boolean = false): void {
    const side = this.#databases.touch(file);
    if (side && !isLog(file)) return;
    const changed = (side && this.#databases.of(file)) || file;
    if (!this.#unsaved.has(changed)) {
      if (changed.removed || (!side && this.#databases.isReplaying(file))) return;
      // A refusal comes again when the file is closed.
      this.#syscalls.ask("begin", pathOf(changed));
    }
    if (side) side.written = true;
    this.begin(changed, appends && !side);
  }

  /** Stages a file whose last writer is about to close it, and gives an errno or 0. */
  closing(descriptor: number): number {
    const closed = this.#fs.streams[descriptor];
    if (!closed) return 0;
    const file: Entry = closed.node;
    const others = this.#fs.streams.filter((stream) => stream !== closed && stream?.node === file);
    if (file.removed || others.some((stream) => stream && stream.flags & writable)) return 0;
    const writing = this.#unsaved.get(file);
    // SQLite leaves a database whole whenever it closes one.
    const whole = this.#databases.sidesOf(file).length > 0;
    if (writing) {
      if (this.#raised && !whole) return 0;
      for (const [op, node] of this.#steps(file, writing)) {
        const { error } = this.#syscalls.ask(op, pathOf(node), () => (op === "remove" ? {} : dataOf(node)));
        // A refused file stays unsaved and so fails the call, since Python ignores errors from an implicit close.
        writing.refusal = error?.message;
        if (error) return errnoOf(error);
      }
      this.#unsaved.delete(file);
      if (!whole) this.#saved.set(file, { since: writing.since, until: ++this.moment });
    }
    if (others.length === 0) this.#databases.close(file);
    return 0;
  }

  fail(raised: number[]): void {
    this.#raised = raised;
  }

  /** Stages the files that were left open or refused, and says why any could not be. After a failure it stages none. */
  async finish(ask: Ask): Promise<string[]> {
    const errors: (string | undefined)[] = [];
    // A `with` block closes its file on an exception's way out, which does not make the file whole.
    for (const [file, { since, until }] of this.#saved) {
      if (file.removed || !this.#raised?.some((raised) => since <= raised && raised < until)) continue;
      errors.push((await ask({ op: "revert", path: pathOf(file) })).error?.message);
    }
    for (const [file, writing] of this.#unsaved) {
      if (file.removed) continue;
      for (const [op, node] of this.#raised ? [] : this.#steps(file, writing)) {
        writing.refusal = (await ask({ op, path: pathOf(node), ...dataOf(node) })).error?.message;
        if (writing.refusal) break;
      }
      errors.push(writing.refusal);
    }
    return errors.filter((error) => error !== undefined);
  }

  /** A database's old log would be replayed over its new rows, so they are staged together. */
  #steps(file: Entry, { appends }: Writing): Step[] {
    const sides = this.#databases.sidesOf(file).flatMap(({ node, lent, written }): Step[] => {
      if (node.removed) return lent ? [["remove", node]] : [];
      return written ? [["write", node]] : [];
    });
    return [[appends ? "extend" : "write", file], ...sides];
  }
}
