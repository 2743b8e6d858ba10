// Shows the lent files as Emscripten file systems. A name, a listing or a content is fetched when first touched.
import type { FileAnswer, FileRequest } from "../../sdk/tasks";
import { Databases } from "./databases";
import { errno, type FileSystem, type Stream } from "./emscripten";
import { dataOf, type Entry, errnoOf, fill, pathOf } from "./entries";
import { Saving } from "./saving";
import type { Syscalls } from "./syscalls";

const folderMode: number = 0o40755;
const fileMode: number = 0o100644;
const seekEnd: number = 2;
const appendFlag: number = 0o2000;

export class Mounts {
  /** Why the page last refused something, which an errno cannot say. */
  refusal?: string;
  /** The files that the code tried to make executable, which a browser cannot do. */
  readonly madeExecutable: Set<string> = new Set();
  readonly saving: Saving;
  #fs: FileSystem;
  #syscalls: Syscalls;
  #databases: Databases;
  #nodeOps: object;
  #streamOps: object;

  constructor(fs: FileSystem, syscalls: Syscalls) {
    this.#fs = fs;
    this.#syscalls = syscalls;
    this.#databases = new Databases(fs);
    this.saving = new Saving(fs, syscalls, this.#databases);
    const memory = fs.filesystems.MEMFS.stream_ops;
    const loading =
      (op: keyof typeof memory, changes: boolean) =>
      (stream: Stream, ...args: unknown[]): unknown => {
        if (op !== "llseek" || args[1] === seekEnd) this.#load(stream.node);
        if (changes) this.saving.changing(stream.node, Boolean(stream.flags & appendFlag));
        return memory[op](stream, ...args);
      };
    this.#streamOps = {
      read: loading("read", false),
      llseek: loading("llseek", false),
      mmap: loading("mmap", false),
      write: loading("write", true),
      msync: loading("msync", true),
    };
    this.#nodeOps = {
      lookup: this.#lookup.bind(this),
      readdir: (folder: Entry): string[] => [".", "..", ...this.#list(folder).keys()],
      getattr: this.#getattr.bind(this),
      setattr: this.#setattr.bind(this),
      mknod: this.#create.bind(this),
      rename: this.#rename.bind(this),
      unlink: this.#remove.bind(this),
      rmdir: this.#remove.bind(this),
    };
  }

  mount(path: string, scheme: string): void {
    this.#fs.mkdir(path);
    this.#fs.mount({ mount: () => this.#node(null, "/", true) }, { scheme }, path);
  }

  #ask(op: FileRequest["op"], path: string, more?: () => Partial<FileRequest>): FileAnswer {
    const { error, answer = {} } = this.#syscalls.ask(op, path, more);
    if (!error) return answer;
    if (error.code !== "not_found") this.refusal = error.message;
    throw new this.#fs.ErrnoError(errnoOf(error));
  }

  #node(parent: Entry | null, name: string, folder: boolean): Entry {
    const node = this.#fs.filesystems.MEMFS.createNode(parent, name, folder ? folderMode : fileMode, 0);
    node.node_ops = this.#nodeOps;
    if (!folder) node.stream_ops = this.#streamOps;
    return node;
  }

  #lookup(parent: Entry, name: string): Entry {
    if (this.#databases.isRemoved(parent, name)) throw new this.#fs.ErrnoError(errno.ENOENT);
    const folder = parent.listing?.get(name);
    if (folder !== undefined) return this.#node(parent, name, folder);
    // A listing leaves out protected files, which must not pass for missing ones.
    const { info } = this.#ask("stat", pathOf(parent, name));
    return Object.assign(this.#node(parent, name, !!info?.folder), { size: info?.size ?? 0, mtime: info?.time ?? 0 });
  }

  #list(folder: Entry): Map<string, boolean> {
    folder.listing ??= new Map(this.#ask("list", pathOf(folder)).entries?.map((entry) => [entry.name, entry.folder]));
    return folder.listing;
  }

  #load(file: Entry): void {
    if (file.loaded) return;
    fill(file, Uint8Array.fromBase64(this.#ask("read", pathOf(file)).data ?? ""));
  }

  #getattr(node: Entry): unknown {
    const remote = this.#fs.isFile(node.mode) && !node.loaded;
    if (remote && node.size === undefined) {
      const { info } = this.#ask("stat", pathOf(node));
      Object.assign(node, { size: info?.size ?? 0, mtime: info?.time ?? 0 });
    }
    const attributes = this.#fs.filesystems.MEMFS.node_ops.getattr(node) as object;
    return remote ? { ...attributes, size: node.size } : attributes;
  }

  #setattr(node: Entry, attributes: { size?: number; mode?: number }): void {
    if (this.#fs.isFile(node.mode) && (attributes.mode ?? 0) & 0o111) this.madeExecutable.add(pathOf(node));
    if (attributes.size === 0 && !node.removed && !(node.loaded && node.usedBytes === 0)) {
      if (!this.#databases.touch(node) && !this.#databases.isReplaying(node)) {
        // Asked at once, so that it is open(path, "w") that raises.
        this.#ask("begin", pathOf(node));
        this.saving.begin(node);
      }
      fill(node, new Uint8Array());
    } else if (attributes.size) {
      this.#load(node);
      if (!this.#databases.touch(node)) this.saving.changing(node);
    }
    this.#fs.filesystems.MEMFS.node_ops.setattr(node, attributes);
  }

  #create(parent: Entry, name: string, mode: number): Entry {
    const folder = this.#fs.isDir(mode);
    if (!folder && !this.#fs.isFile(mode)) throw new this.#fs.ErrnoError(errno.EPERM);
    const side = !folder && this.#databases.of({ parent, name });
    if (!side) this.#ask(folder ? "mkdir" : "begin", pathOf(parent, name));
    const node = Object.assign(this.#node(parent, name, folder), { loaded: true });
    parent.listing?.set(name, folder);
    if (side) this.#databases.touch(node, true);
    else if (!folder) this.saving.begin(node);
    return node;
  }

  #remove(parent: Entry, name: string): void {
    const node: Entry = this.#fs.lookupNode(parent, name);
    this.#prepareRemoval(node);
    if (!this.#databases.touch(node)) this.#ask("remove", pathOf(node));
    parent.listing?.delete(name);
    node.removed = true;
  }

  #prepareRemoval(node: Entry): void {
    if (!this.#fs.isDir(node.mode)) {
      // An open file stays readable after its name is gone.
      if (this.#fs.streams.some((stream) => stream?.node === node)) this.#load(node);
    } else if (this.#list(node).size > 0) {
      throw new this.#fs.ErrnoError(errno.ENOTEMPTY);
    }
  }

  #rename(node: Entry, parent: Entry, name: string): void {
    const folder = this.#fs.isDir(node.mode);
    const to = pathOf(parent, name);
    const replaced = this.#find(parent, name);
    if (replaced) this.#prepareRemoval(replaced);
    if (replaced && !folder) {
      // A move never replaces. In this order, a refusal loses neither file's content.
      this.#load(node);
      this.#ask("remove", pathOf(node));
      const { error } = this.#syscalls.ask("write", to, () => dataOf(node));
      if (error) this.#ask("write", pathOf(node), () => dataOf(node));
      this.#ask("write", to);
    } else {
      if (replaced) this.#ask("remove", to);
      this.#ask("move", pathOf(node), () => ({ to }));
    }
    if (replaced) {
      replaced.removed = true;
      this.#fs.destroyNode(replaced);
    }
    (node.parent as Entry).listing?.delete(node.name);
    parent.listing?.set(name, folder);
    Object.assign(node, { parent, name });
  }

  #find(parent: Entry, name: string): Entry | undefined {
    try {
      return this.#fs.lookupNode(parent, name);
    } catch (thrown) {
      if ((thrown as { errno?: number }).errno !== errno.ENOENT) throw thrown;
      return undefined;
    }
  }
}
