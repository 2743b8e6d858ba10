// Places packages in node_modules folders as npm does: each as high as it can go, and nested where versions conflict.
import path from "path-browserify";
import { failure } from "../../platform/failure";
import type { Need, Release } from "./release";

const maxPackages: number = 5000;

/** A package where it lies. */
export class Placed {
  /** In the workspace. */
  folder: string;
  release: Release;
  parent?: Placed;
  /** Only a "kept" one has its files from the registry. A "link" leads to `target`. */
  kind: "member" | "disk" | "kept" | "link";
  target?: string;
  /** The packages that led to this one, outermost first, and itself. */
  through: Release[] = [];
  children: Map<string, Placed> = new Map();
  /** The names that this package, or one inside it, finds further up. Nothing may come between. */
  passing: Set<string> = new Set();

  constructor(folder: string, release: Release, kind: Placed["kind"], parent?: Placed) {
    this.folder = folder;
    this.release = release;
    this.kind = kind;
    this.parent = parent;
  }

  /** This package and those that hold it, innermost first. */
  get chain(): Placed[] {
    return [this, ...(this.parent?.chain ?? [])];
  }

  /** What importing the name here would find. */
  find(name: string): Placed | undefined {
    return this.children.get(name) ?? this.parent?.find(name);
  }

  /** Keeps the name meaning here what it does now. */
  rely(name: string): void {
    if (this.children.has(name)) return;
    this.passing.add(name);
    this.parent?.rely(name);
  }

  add(name: string, release: Release, kind: Placed["kind"]): Placed {
    const child = new Placed(path.join(this.folder, "node_modules", name), release, kind, this);
    this.children.set(name, child);
    return child;
  }

  /**
   * The outermost package that can hold a release for this one, if any can. A peer is shared, so it
   * does not go inside the package that asks for it. `agrees` tells whether a peer would be content.
   */
  homeFor(need: Need, release: Release, agrees: (peer: Need, found: Placed) => boolean): Placed | undefined {
    const peers = release.needs.filter(({ peer }) => peer);
    let home: Placed | undefined;
    for (const holder of this.chain.slice(need.peer && this.kind !== "member" ? 1 : 0)) {
      if (holder.children.has(need.name) || holder.passing.has(need.name)) break;
      const differs = (peer: Need): boolean => {
        const found = holder.find(peer.name);
        return found !== home?.find(peer.name) || (found !== undefined && !peer.optional && !agrees(peer, found));
      };
      if (home && peers.some(differs)) break;
      home = holder;
    }
    return home;
  }
}

export function checkCount(placed: number): void {
  if (placed <= maxPackages) return;
  throw failure("too_large", `The project needs over ${maxPackages} packages.`, "Ask the user to install it.");
}
