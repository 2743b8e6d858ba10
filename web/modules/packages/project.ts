// What a project on disk asks of an install: its packages, lock file and overrides, with what the call adds.
import path from "path-browserify";
import { type Files, parsed, readData } from "./files";
import { isName, listed, type Manifest, splitName } from "./manifest";
import { type NpmLock, npmLock } from "./npm-lock";
import { type Overrides, overridesOf } from "./overrides";
import { type PnpmLock, pnpmLock } from "./pnpm-lock";
import { fits, type Lock, type Need, needsOf, notInRegistry, type Release, wantedBy } from "./release";
import type { Layout } from "./shelf";
import { Placed } from "./tree";
import {
  folderIn,
  inWorkspace,
  type Members,
  memberIn,
  type PnpmWorkspace,
  readMembers,
  readPnpmWorkspace,
} from "./workspaces";
import { parseYarnLock, type YarnLock, yarnLock } from "./yarn-lock";

export class Project {
  /** The project's own packages. The first is its root. */
  members: Placed[] = [];
  /** The needs that the call names. */
  asked: Need[] = [];
  manifests: Members;
  #files: Files;
  #earlier: Layout;
  #locks: Lock[] = [];
  #workspace: PnpmWorkspace;
  #overrides: Overrides;
  #looks: Map<string, Promise<void>> = new Map();

  private constructor(files: Files, manifests: Members, workspace: PnpmWorkspace, earlier: Layout) {
    this.#files = files;
    this.manifests = manifests;
    this.#workspace = workspace;
    this.#earlier = earlier;
    this.#overrides = overridesOf([...manifests.values()][0], workspace.overrides);
    for (const [folder, manifest] of manifests) {
      const needs = needsOf({ ...manifest, dependencies: listed(manifest), bundleDependencies: [] });
      this.members.push(new Placed(folder, { name: "", version: "", needs }, "member", this.members[0]));
    }
  }

  /** Opens the monorepo that the package in a folder belongs to, or else that package alone, and adds specs to the package. */
  static async open(files: Files, folder: string, specs: string[], layouts: Map<string, Layout>): Promise<Project> {
    let manifests = await readMembers(files, folder);
    for (let above = folder; above !== "." && manifests.size === 1; ) {
      above = path.dirname(above);
      const outer = await readMembers(files, above);
      if (outer.has(folder)) manifests = outer;
    }
    const [root] = manifests.keys();
    await addLinked(files, root, manifests);
    const project = new Project(
      files,
      manifests,
      (await readPnpmWorkspace(files, root)) ?? {},
      layouts.get(root) ?? {},
    );
    project.#locks = [await readLock(files, root), npmLock({ packages: project.#earlier })];
    for (const spec of specs) project.#ask(folder, spec.trim());
    return project;
  }

  get root(): string {
    return this.members[0].folder;
  }

  #ask(folder: string, spec: string): void {
    const member = this.members.find((other) => other.folder === folder) as Placed;
    const [name, given] = splitName(spec);
    const others = member.release.needs.filter((other) => other.name !== name);
    const need: Need = {
      name,
      range: given || member.release.needs.find((other) => other.name === name)?.range || "*",
    };
    if (!wantedBy({ name, range: this.rangeFor(member, need) }) && !this.linkFor(member, need))
      throw notInRegistry(spec);
    member.release.needs = [need, ...others];
    this.asked = [...this.asked.filter((other) => other.name !== name), need];
  }

  /** What an approval names: all that is asked for, and what the project lists and lacks. */
  async names(): Promise<string[]> {
    const lacks = async (member: Placed, need: Need): Promise<string[]> => {
      const range = this.rangeFor(member, need);
      const wanted = wantedBy({ ...need, range });
      if (this.asked.includes(need)) return [range === "*" ? need.name : `${need.name}@${range}`];
      if (!wanted || (need.peer && need.optional)) return [];
      await this.lookOnDisk(member, need.name);
      const kept = this.asked.length > 0 ? this.#locks[1](this.relative(member.folder), need)?.release : undefined;
      const had = [member.find(need.name)?.release, kept].some((release) => release && fits(release, wanted));
      return had ? [] : [`${need.name}@${range}`];
    };
    const names = this.members.flatMap((member) => member.release.needs.map((need) => lacks(member, need)));
    return [...new Set((await Promise.all(names)).flat())].sort();
  }

  /** A need's range after pnpm's catalogs and the project's overrides. */
  rangeFor(from: Placed, need: Need): string {
    const { catalog, catalogs } = this.#workspace;
    const range = this.asked.includes(need) ? need.range : this.#overrides(need, from.through);
    if (!range.startsWith("catalog:")) return range;
    const name = range.slice("catalog:".length) || "default";
    return (catalogs?.[name] ?? (name === "default" ? catalog : undefined))?.[need.name] ?? range;
  }

  /** The folder in the workspace that a member's need names, if it names one. */
  linkFor(member: Placed, { name, range }: Need): string | undefined {
    if (!isName(name)) return undefined;
    const way = folderIn(range);
    return way === undefined ? memberIn(this.manifests, name, range) : inWorkspace(member.folder, way);
  }

  /** What the lock file and the last install gave a member's need. One that was made for this very range comes first. */
  pinsFor(member: Placed, need: Need): Release[] {
    const pins = this.#locks.flatMap((lock) => lock(this.relative(member.folder), need) ?? []);
    return pins.sort((a, b) => Number(b.sameRange) - Number(a.sameRange)).map(({ release }) => release);
  }

  keptBefore({ name, version }: Release): Pick<Release, "integrity" | "native"> | undefined {
    const entry = Object.values(this.#earlier).find(
      (other) => other.pack && other.name === name && other.version === version,
    );
    return entry && { integrity: entry.integrity, native: false };
  }

  /** Puts into the tree what the disk has under a name, wherever a package would find it. */
  async lookOnDisk(from: Placed, name: string): Promise<void> {
    if (!isName(name)) return;
    for (const member of from.chain.filter(({ kind }) => kind === "member")) {
      const file = path.join(member.folder, "node_modules", name, "package.json");
      const look = async (): Promise<void> => {
        const found = await readData<Manifest>(this.#files, file);
        if (found) member.add(name, { name: found.name ?? name, version: found.version ?? "", needs: [] }, "disk");
      };
      if (!this.#looks.has(file)) this.#looks.set(file, look());
      await this.#looks.get(file);
    }
  }

  /** A folder of the workspace as a lock file names it. */
  relative(folder: string): string {
    return path.relative(`/${this.root}`, `/${folder}`);
  }
}

/** A folder that the project links to needs its own dependencies. */
async function addLinked(files: Files, root: string, manifests: Members): Promise<void> {
  for (const [owner, manifest] of manifests) {
    for (const { range } of needsOf({ dependencies: listed(manifest) })) {
      const way = folderIn(range);
      const folder = way === undefined ? undefined : inWorkspace(owner, way);
      if (!folder || manifests.has(folder) || (root !== "." && !folder.startsWith(`${root}/`))) continue;
      const linked = await readData<Manifest>(files, path.join(folder, "package.json"));
      if (linked) manifests.set(folder, { ...linked, devDependencies: {} });
    }
  }
}

async function readLock(files: Files, root: string): Promise<Lock> {
  const pnpm = await readData<PnpmLock>(files, path.join(root, "pnpm-lock.yaml"));
  if (pnpm) return pnpmLock(pnpm);
  for (const name of ["npm-shrinkwrap.json", "package-lock.json"]) {
    const npm = await readData<NpmLock>(files, path.join(root, name));
    if (npm) return npmLock(npm);
  }
  const yarn = path.join(root, "yarn.lock");
  return yarnLock(parsed<YarnLock>(yarn, (await files.text(yarn)) ?? "", parseYarnLock));
}
