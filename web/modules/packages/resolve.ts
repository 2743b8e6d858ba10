// Chooses a version for every need of a project, and of the packages that it brings.
import valid from "semver/functions/valid.js";
import type { Project } from "./project";
import type { Registry } from "./registry";
import { fits, type Need, notInRegistry, type Release, type Wanted, wantedBy } from "./release";
import { checkCount, type Placed } from "./tree";

/** A need, with what is known of it before the registry is asked. */
interface Edge {
  from: Placed;
  need: Need;
  wanted: Wanted;
  pin?: Release;
  /** The call names it by a tag, so what is there may be out of date. */
  fresh: boolean;
  choice?: Promise<Release | undefined>;
}

export class Resolver {
  /** All that was placed, in order. */
  placed: Placed[] = [];
  /** What was chosen for the needs that the call names. */
  chosen: Map<Need, Release> = new Map();
  notes: Set<string> = new Set();
  #project: Project;
  #registry: Pick<Registry, "release">;

  constructor(project: Project, registry: Pick<Registry, "release">) {
    this.#project = project;
    this.#registry = registry;
  }

  /** Goes level by level. A level's requests run together, and its packages are placed in an order that does not depend on them. */
  async resolve(onLevel: (placed: number) => void): Promise<void> {
    for (let level = this.#project.members; level.length > 0; ) {
      const before = this.placed.length;
      const edges = await Promise.all(level.map((from) => this.#edgesOf(from)));
      for (const edge of edges.flat()) if (!this.#isMet(edge)) this.#choose(edge).catch(() => {});
      for (const own of edges) await this.#meetAll(own);
      level = this.placed.slice(before).filter(({ kind }) => kind === "kept");
      onLevel(this.placed.length);
    }
  }

  async #edgesOf(from: Placed): Promise<Edge[]> {
    const project = this.#project;
    const edges = from.release.needs.map(async (need): Promise<Edge[]> => {
      const range = project.rangeFor(from, need);
      if (range === "-") return [];
      const member = from.kind === "member";
      const target = member ? project.linkFor(from, need) : undefined;
      const wanted = wantedBy({ ...need, range });
      if (wanted || target) await project.lookOnDisk(from, need.name);
      if (target && !from.find(need.name)) {
        this.placed.push(Object.assign(from.add(need.name, from.release, "link"), { target }));
      }
      if (target) return [];
      if (!wanted) {
        if (!member && !need.optional && !need.peer) throw notInRegistry(`${need.name}@${range}`, labelOf(from));
        if (member)
          this.notes.add(
            `${need.name}@${range} was left out: git repositories, URLs and folders outside the workspace cannot be installed here.`,
          );
        return [];
      }
      const fresh = project.asked.includes(need) && wanted.tag;
      const pins = fresh ? [] : member ? project.pinsFor(from, need) : [from.release.pinned?.(need)];
      const pin = pins.find((release) => release && valid(release.version, true) && fits(release, wanted));
      // A lock file has settled a conflict of peers already.
      const settled = need.peer && !member && !pin && pins[0] && valid(pins[0].version, true) ? pins[0] : undefined;
      if (settled && !need.optional)
        return [{ from, need, wanted: { ...wanted, range: settled.version }, pin: settled, fresh }];
      // A lock file that has no entry for it was made without it.
      const omitted = !member && from.release.pinned && !pins[0] && (need.peer || need.optional);
      return omitted || (need.peer && need.optional) ? [] : [{ from, need, wanted, pin, fresh }];
    });
    return (await Promise.all(edges)).flat();
  }

  #isMet({ from, need, wanted, pin, fresh }: Edge): boolean {
    const found = from.find(need.name);
    if (!found || fresh || !fits(found.release, wanted)) return false;
    return !pin || need.peer === true || found.kind === "disk" || found.release.version === pin.version;
  }

  /** Gives nothing for an optional package that is not to be had, or not for a browser. */
  #choose(edge: Edge): Promise<Release | undefined> {
    const { need, wanted, pin } = edge;
    const choose = async (): Promise<Release | undefined> => {
      if (need.optional && pin?.native) return undefined;
      let release = pin ?? (await this.#registry.release(wanted));
      if (pin && (!pin.integrity || (need.optional && pin.native === undefined))) {
        const published =
          this.#project.keptBefore(pin) ??
          (await this.#registry.release({ name: pin.name, range: pin.version, tag: false }));
        release = { ...pin, integrity: pin.integrity ?? published.integrity, native: published.native };
      }
      return need.optional && release.native ? undefined : release;
    };
    edge.choice ??= choose().catch((thrown: unknown) => {
      if (!need.optional || !["not_found", "unavailable"].includes(Object(thrown).code)) throw thrown;
      this.notes.add(`The optional ${need.name} could not be had, and was left out.`);
      return undefined;
    });
    return edge.choice;
  }

  /** A package that has peers comes after those that may be its peers. */
  async #meetAll(edges: Edge[]): Promise<void> {
    const later: Edge[] = [];
    for (const edge of edges) {
      const release = this.#isMet(edge) ? undefined : await this.#choose(edge);
      if (release?.needs.some(({ peer }) => peer)) later.push(edge);
      else await this.#meet(edge);
    }
    for (const edge of later) await this.#meet(edge);
  }

  async #meet(edge: Edge): Promise<void> {
    const { from, need } = edge;
    const found = from.find(need.name);
    const release = this.#isMet(edge) ? found?.release : await this.#choose(edge);
    if (!release) return;
    if (this.#project.asked.includes(need)) this.chosen.set(need, release);
    if (!found || !isSame(found.release, release)) {
      for (const { name, peer } of release.needs) if (peer) await this.#project.lookOnDisk(from, name);
      this.#place(edge, release);
    }
    from.rely(need.name);
  }

  #place({ from, need }: Edge, release: Release): void {
    const home = from.homeFor(need, release, (peer, found) => {
      const wanted = wantedBy(peer);
      return !wanted || fits(found.release, wanted);
    });
    if (!home) {
      const found = from.find(need.name);
      const where = found?.kind === "disk" ? "is on disk, and what is on disk wins" : "is in its place";
      this.notes.add(
        `${labelOf(from)} asks for ${need.name}@${need.range}, but ${found ? labelOf(found) : "another"} ${where}.`,
      );
      return;
    }
    // Two versions that need each other's would nest without end.
    const again = home.chain.find((outer) => outer.kind === "kept" && isSame(outer.release, release));
    const placed = home.add(need.name, release, again ? "link" : "kept");
    placed.target = again?.folder;
    placed.through = [...from.through, release];
    checkCount(this.placed.push(placed));
  }
}

function isSame(a: Release, b: Release): boolean {
  return a.name === b.name && a.version === b.version;
}

function labelOf({ kind, folder, release }: Placed): string {
  return kind === "member" ? `${folder}/package.json`.replace(/^\.\//, "") : `${release.name}@${release.version}`;
}
