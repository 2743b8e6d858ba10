// The tree as a program changes it. Each change is first put to the guard, and then told to the page.
import { createEisdirError, createError, type File, type Link, type Node } from "@jsonjoy.com/fs-core";
import { child, parentOf, within } from "../../files/facts";
import { type Mirror, Refusal } from "./mirror";
import { Tree, tempFolder } from "./tree";

const [writing, truncating, appending] = [0o3, 0o1000, 0o2000];
const maxFileSize: number = 64 << 20;
const caches: RegExp = /\/node_modules\/\.(cache|vite|vite-temp|tmp)(\/|$)/;

export class ChangingTree extends Tree {
  #keepsTemp: boolean = false;
  /** How much the page holds of each file that has only grown since it was told. */
  #told: WeakMap<Node, { path: string; size: number }> = new WeakMap();

  constructor(mirror: Mirror, cwd: () => string) {
    super(mirror, cwd);
    const { mkdir, symlink, link } = this;
    const inMemory = (syscall: string, path: string): void => {
      if (this.#scratch(this.#place(path, syscall))) return;
      throw new Refusal({ code: "no_links", message: "The sandbox lacks links: a browser cannot make them." });
    };
    // memfs has these as fields, which a subclass cannot override.
    Object.assign(this, {
      mkdir: (path: string, mode: number) => this.#mkdir(path, () => mkdir(path, mode)),
      mkdirp: (path: string, mode: number) => this.#mkdirp(path, mode),
      unlink: (path: string) => this.#unlink(path),
      rmdir: (path: string, recursive?: boolean) => this.#rmdir(path, recursive),
      rm: (path: string, force?: boolean, recursive?: boolean) => this.#rm(path, force, recursive),
      rename: (from: string, to: string) => this.#rename(from, to),
      symlink: (target: string, path: string) => inMemory("symlink", path) ?? symlink(target, path),
      link: (target: string, path: string) => inMemory("link", path) ?? link(target, path),
    });
  }

  override regrow(keepsTemp: boolean): void {
    super.regrow(keepsTemp);
    this.#keepsTemp = keepsTemp;
  }

  override createLink(parent?: Link, name?: string, isDirectory?: boolean, mode?: number): Link {
    if (parent) this.#permit(child(pathOf(parent), name as string));
    return super.createLink(parent as Link, name as string, isDirectory, mode);
  }

  override openLink(link: Link, flags: number, follow?: boolean, filename?: string): File {
    const node = link.getNode();
    const writes = Boolean(flags & writing) && node.isFile();
    if (writes) this.#permit(pathOf(link));
    if (writes && flags & truncating) this.origins.delete(node);
    this.load(node);
    const file = super.openLink(link, flags, follow, filename);
    if (writes && (flags & truncating || !(flags & appending))) this.#told.delete(node);
    if (writes) this.#tell("begin", pathOf(link));
    return file;
  }

  override write(...values: Parameters<Tree["write"]>): number {
    const [fd, bytes, , length = bytes.length] = values;
    const file = this.getFileByFdOrThrow(fd, "write");
    if (!(file.flags & writing)) throw createError("EBADF", "write");
    if (Math.max(file.position, file.flags & appending ? file.getSize() : 0) + length > maxFileSize)
      throw new Refusal({ code: "too_large", message: `The limit for one file is ${maxFileSize >> 20} MiB.` });
    return super.write(...values);
  }

  /** A file that is open when a program ends well is finished. */
  closeAll(): void {
    for (const file of Object.values(this.fds)) this.closeFile(file);
  }

  protected override closeFile(file: File): void {
    const attached = this.fds[file.fd] && this.#attached(file.link);
    super.closeFile(file);
    if (attached && file.flags & writing) this.#send(file.flags & appending ? "extend" : "write", file.link);
  }

  #send(op: "write" | "extend", link: Link): void {
    const [path, node] = [pathOf(link), link.getNode()];
    if (this.#scratch(path)) return;
    const [told, size] = [this.#told.get(node), node.getSize()];
    const keep = op === "extend" && told?.path === path && told.size <= size ? told.size : 0;
    const data = new Uint8Array(size - keep);
    node.read(data, 0, data.length, keep);
    this.#told.set(node, { path, size });
    this.mirror.tell({ op, path, keep, data });
  }

  #mkdir(path: string, make: () => void): void {
    if (this.#find(path)) throw createError("EEXIST", "mkdir", path);
    const place = this.#place(path, "mkdir");
    this.#permit(place);
    make();
    this.#tell("mkdir", place);
  }

  #mkdirp(path: string, mode: number): string | undefined {
    const found = this.getResolvedLinkResult(path, "mkdir");
    if (found.ok && found.value.getNode().isDirectory()) return undefined;
    if (!found.ok && found.err.code !== "ENOENT") throw found.err.toError();
    const whole = this.absolute(path);
    const above = this.getResolvedLinkResult(parentOf(whole), "mkdir");
    // A cache is made where nothing is installed, too.
    if (!above.ok && caches.test(whole) && parentOf(whole).endsWith("/node_modules")) {
      this.getResolvedLinkOrThrow(parentOf(parentOf(whole)), "mkdir").createChild(
        "node_modules",
        this.createNode(0o040755),
      );
    }
    const first = above.ok ? undefined : this.#mkdirp(parentOf(whole), mode);
    this.mkdir(found.ok ? path : whole, mode);
    return first ?? whole;
  }

  #unlink(path: string): void {
    const link = this.getLinkOrThrow(path, "unlink");
    if (link.getNode().isDirectory()) throw createError("EISDIR", "unlink", path);
    this.#remove(link);
  }

  #rmdir(path: string, recursive?: boolean): void {
    const link = this.getLinkAsDirOrThrow(path, "rmdir");
    if (!recursive && this.entries(link).length > 0) throw createError("ENOTEMPTY", "rmdir", path);
    this.#remove(link);
  }

  #rm(path: string, force?: boolean, recursive?: boolean): void {
    if (force && !this.#find(path)) return;
    const link = this.getLinkOrThrow(path, "lstat");
    if (link.getNode().isDirectory() && !recursive) throw createEisdirError("rm", path);
    this.#remove(link);
  }

  #remove(link: Link): void {
    this.#permitTree(link, pathOf(link));
    this.#tell("remove", pathOf(link));
    this.deleteLink(link);
  }

  #rename(from: string, to: string): void {
    const fail = (code: string): Error => createError(code, "rename", from, to);
    const [link, folder] = [this.#find(from), this.getResolvedLink(parentOf(this.absolute(to)))];
    if (!link || !folder) throw fail("ENOENT");
    const [source, target, isFolder] = [pathOf(link), this.#place(to, "rename"), link.getNode().isDirectory()];
    if (source === target) return;
    if (within(target, source)) throw fail("EINVAL");
    // Two spellings may be one file, which replacing would lose.
    const replaced = folded(source) === folded(target) ? undefined : this.#find(to);
    if (replaced && replaced.getNode().isDirectory() !== isFolder) throw fail(isFolder ? "ENOTDIR" : "EISDIR");
    if (replaced && isFolder && this.entries(replaced).length > 0) throw fail("ENOTEMPTY");
    const links = this.#permitTree(link, source);
    this.#permitTree(link, target);
    const moves = !replaced && !this.#scratch(source) && !this.#scratch(target);
    if (!moves) for (const one of links) this.load(one.getNode());
    if (replaced) this.deleteLink(replaced);
    this.deleteLink(link);
    link.name = target.slice(target.lastIndexOf("/") + 1);
    folder.setChild(link.name, link);
    link.syncSteps();
    for (const one of links) this.#told.delete(one.getNode());
    if (moves) {
      this.mirror.tell({ op: "move", path: source, to: target });
      return;
    }
    for (const one of links) one.getNode().isFile() ? this.#send("write", one) : this.#tell("mkdir", pathOf(one));
    this.#tell("remove", source);
  }

  /** Puts each path that the tree has, or would have at `place`, to the guard. */
  #permitTree(root: Link, place: string): Link[] {
    this.#permit(place);
    if (root.steps.length <= 2 && /^\/(\w+:)?$/.test(pathOf(root))) throw createError("EPERM", "rm", place);
    const links = this.subtree(root);
    if (links.some((link) => this.hides(link)))
      throw new Refusal({ code: "denied", message: `${pathOf(root)} holds protected files.` });
    for (const link of links) this.#permit(place + pathOf(link).slice(pathOf(root).length));
    return links;
  }

  #find(path: string): Link | undefined {
    const found = this.walk(path, false, true, true);
    return (found.ok && found.value) || undefined;
  }

  /** The path without links that a new entry would have. */
  #place(path: string, syscall: string): string {
    const whole = this.absolute(path);
    const found = this.getResolvedLinkResult(parentOf(whole), syscall);
    if (!found.ok || !found.value.getNode().isDirectory())
      throw createError(found.ok ? "ENOTDIR" : found.err.code, syscall, path);
    return child(pathOf(found.value), whole.slice(whole.lastIndexOf("/") + 1));
  }

  #attached(link: Link): boolean {
    const { parent } = link;
    return (
      !parent || link === this.store(link.name) || (parent.children.get(link.name) === link && this.#attached(parent))
    );
  }

  #scratch(path: string): boolean {
    return caches.test(path) || (!this.#keepsTemp && within(path, tempFolder));
  }

  #permit(path: string): void {
    if (!this.#scratch(path)) this.mirror.permit(path);
  }

  #tell(op: "begin" | "mkdir" | "remove", path: string): void {
    if (!this.#scratch(path)) this.mirror.tell({ op, path });
  }
}

function pathOf(link: Link): string {
  return link.getPath() || "/";
}

function folded(path: string): string {
  return path.normalize().toLowerCase();
}
