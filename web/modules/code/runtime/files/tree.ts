// memfs's tree, grown from the mirror as it is walked.
import { Link, type Node, Superblock } from "@jsonjoy.com/fs-core";
import { child, type Info, type Key, stores, targetOf } from "../../files/facts";
import { type Mirror, Refusal } from "./mirror";

const modes = { folder: 0o040755, file: 0o100644, link: 0o120777 } as const;

export const tempFolder: string = "/agent:/tmp";

/** `origin` is where the page has the folder, whatever the program has renamed since. */
class MirroredFolder extends Link {
  origin: string = "/";
  hides: boolean = false;
  /** The listed entries that have no link yet. */
  #unmade: Map<string, Info> | undefined;
  /** Every name that the page has the folder hold, and the same in lower case. */
  #seen: Set<string> = new Set();
  #folded: Set<string> = new Set();
  declare vol: Tree;

  override getChild(name: string): Link | undefined {
    if (this.origin === "/" && stores.includes(name)) return this.vol.store(name);
    const listed = this.children.has(name) ? undefined : this.#list().get(name);
    if (this.children.has(name)) return this.children.get(name);
    const entry = listed ?? this.#unlisted(name);
    return entry && this.#make(name, entry);
  }

  fill(): void {
    for (const [name, entry] of this.#list()) this.#make(name, entry);
  }

  #list(): Map<string, Info> {
    if (this.#unmade) return this.#unmade;
    const { entries = [], hides = false } = this.vol.mirror.need(`list:${this.origin}`, this.vol.goal);
    this.hides = hides;
    this.#seen = new Set(entries.map(({ name }) => name));
    this.#folded = new Set(entries.map(({ name }) => name.toLowerCase()));
    this.#unmade = new Map(entries.flatMap((entry) => (this.children.has(entry.name) ? [] : [[entry.name, entry]])));
    // A program takes for granted that it has a temporary folder.
    if (child(this.origin, "tmp") === tempFolder && !this.#seen.has("tmp") && !this.children.has("tmp"))
      this.createChild("tmp", this.vol.createNode(modes.folder));
    return this.#unmade;
  }

  /** The guard may hide the name, or the disk may know it under another spelling. */
  #unlisted(name: string): Info | undefined {
    if (this.#seen.has(name)) return undefined;
    if (!this.hides && /^[!-~]*$/.test(name) && !this.#folded.has(name.toLowerCase())) return undefined;
    const path = child(this.origin, name);
    const fact = this.vol.mirror.known(`stat:${path}`);
    if (!fact) this.vol.mirror.guessMissing(path);
    if (fact?.error?.code === "denied") throw new Refusal(fact.error);
    return fact?.info;
  }

  #make(name: string, entry: Info): Link {
    this.#unmade?.delete(name);
    this.#seen.add(name);
    const origin = child(this.origin, name);
    const target = targetOf(entry) ?? origin;
    if (target === origin && entry.folder) return this.setChild(name, this.vol.folder(this, name, origin));
    const node = this.vol.createNode(target === origin ? modes.file : modes.link);
    if (target === origin) this.vol.origins.set(node, origin);
    else node.symlink = target;
    return this.createChild(name, node);
  }
}

export class Tree extends Superblock {
  readonly mirror: Mirror;
  /** Where the page has each file whose bytes are not here yet. */
  readonly origins: WeakMap<Node, string> = new WeakMap();
  /** What the walk that is under way leads to. */
  goal: Key | undefined;
  #stores: Map<string, Link> = new Map();

  constructor(mirror: Mirror, cwd: () => string) {
    super({ process: { ...process, cwd } });
    this.mirror = mirror;
  }

  /** Starts again from the mirror. */
  regrow(keepsTemp: boolean): void {
    this.reset();
    this.root = this.folder(undefined, "", "/");
    this.#stores = new Map(stores.map((name) => [name, this.folder(this.root, name, `/${name}`)]));
    const agent = this.#stores.get("agent:") as Link;
    if (!keepsTemp) agent.createChild("tmp", this.createNode(modes.folder));
  }

  store(name: string): Link | undefined {
    return this.#stores.get(name);
  }

  folder(parent: Link | undefined, name: string, origin: string): Link {
    const link = Object.assign(new MirroredFolder(this, parent, name), { origin });
    link.setNode(this.createNode(modes.folder));
    return link;
  }

  // biome-ignore lint/suspicious/noExplicitAny: it passes on any of four overloads.
  override walk(...values: [any, boolean, boolean, boolean, string?, any?]): ReturnType<Superblock["walk"]> {
    const [path] = values;
    this.goal = typeof path === "string" ? `stat:${this.absolute(path)}` : undefined;
    try {
      return super.walk(...values);
    } finally {
      this.goal = undefined;
    }
  }

  absolute(path: string): string {
    const steps: string[] = [];
    for (const step of (path.startsWith("/") ? path : `${this.process.cwd()}/${path}`).split("/")) {
      if (step === "..") steps.pop();
      else if (step && step !== ".") steps.push(step);
    }
    return `/${steps.join("/")}`;
  }

  /** What a folder holds. */
  entries(folder: Link): Link[] {
    if (folder instanceof MirroredFolder) folder.fill();
    return [...folder.children].flatMap(([name, link]) => (link && name !== "." && name !== ".." ? [link] : []));
  }

  /** A link and all that is under it, parents first. It misses a whole level at once. */
  subtree(root: Link): Link[] {
    const [links, misses] = [[root], this.mirror.misses];
    for (const link of links) {
      try {
        if (link.getNode().isDirectory()) for (const entry of this.entries(link)) links.push(entry);
      } catch (thrown) {
        if (this.mirror.misses === misses) throw thrown;
      }
    }
    if (this.mirror.misses !== misses) throw this.mirror.miss();
    return links;
  }

  hides(link: Link): boolean {
    return link instanceof MirroredFolder && link.hides;
  }

  /** Gives a file its size and time. */
  describe(node: Node): void {
    const origin = this.origins.get(node);
    if (!origin) return;
    const { size = 0, time = 0 } =
      this.mirror.known(`read:${origin}`)?.info ?? this.mirror.need(`stat:${origin}`).info ?? {};
    Object.assign(node, { size, mtime: new Date(time), ctime: new Date(time), btime: new Date(time) });
  }

  /** Gives a file its bytes. */
  load(node: Node): void {
    const origin = this.origins.get(node);
    if (!origin) return;
    const { data = new Uint8Array() } = this.mirror.need(`read:${origin}`);
    node.setBuffer(data as Parameters<Node["setBuffer"]>[0]);
    this.describe(node);
    Object.assign(node, { size: data.length });
    this.origins.delete(node);
  }
}
