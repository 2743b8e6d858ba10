// The page's side of the install tool.
import path from "path-browserify";
import valid from "semver/functions/valid.js";
import subset from "semver/ranges/subset.js";
import { failure } from "../../platform/failure";
import type { Job } from "../../sdk/tasks";
import { filesOf } from "./files";
import { checkIntegrity, packName } from "./integrity";
import { listed, type Manifest, sections } from "./manifest";
import { withRange } from "./manifest-edit";
import { Project } from "./project";
import { type Access, Detour, Registry } from "./registry";
import { type Need, type Release, wantedBy } from "./release";
import { Resolver } from "./resolve";
import { type Layout, Shelf } from "./shelf";
import { packOf } from "./tarball";
import type { Placed } from "./tree";

/** `installJob` in tools/code/install.go. */
export interface Request extends Access {
  folder: string;
  packages?: string[];
  dev?: boolean;
  location: string;
  /** What the user was shown. It is null if nobody was asked. */
  approved: string[] | null;
}

/** `installAnswer` there. */
interface Answer {
  hidden?: string;
  redirect?: string;
  /** The package.json as it was read, and as it should be if that differs. */
  before?: string;
  after?: string;
  result?: { installed: string[]; total: number; downloaded: number; notes?: string[] };
}

const atOnce: number = 12;
const maxBytes: number = 2 ** 31;
const maxNamed: number = 50;

async function open(
  { folder, packages = [], location }: Request,
  job: Job,
): Promise<{ project: Project; shelf: Shelf; text?: string }> {
  const files = filesOf(job);
  const manifest = path.join(folder, "package.json");
  const text = await files.text(manifest);
  if (text === undefined && packages.length === 0) {
    throw failure(
      "not_found",
      `There is no ${manifest} that lists packages.`,
      "Name the packages, or set path to the project's folder.",
    );
  }
  if (text !== undefined && !text.trim().startsWith("{")) {
    throw failure("failed", `${manifest} does not hold a JSON object.`, "Mend that file first.");
  }
  const shelf = await Shelf.open(location);
  return { project: await Project.open(files, folder, packages, await shelf.layouts()), shelf, text };
}

/** Names what an install would bring. It fetches nothing. */
export async function plan(request: Request, job: Job): Promise<string[]> {
  return (await open(request, job)).project.names();
}

export async function install(request: Request, job: Job): Promise<Answer> {
  const { project, shelf, text } = await open(request, job);
  const unnamed = (await project.names()).find((name) => request.approved && !request.approved.includes(name));
  if (unnamed) throw failure("conflict", `${unnamed} was listed after the approval.`, "Call install again.");
  const ended = new AbortController();
  const signal = AbortSignal.any([job.signal, ended.signal]);
  const registry = new Registry(request, signal);
  const resolver = new Resolver(project, registry);
  try {
    await resolver.resolve((count) => job.progress({ message: `Choosing versions: ${count} so far` }));
    const kept = resolver.placed.filter(({ kind }) => kind === "kept").map(({ release }) => release);
    const downloaded = await download(kept, registry, shelf, { ...job, signal }, () => ended.abort());
    const after = manifestAfter(text, project, resolver, request);
    signal.throwIfAborted();
    await shelf.show(project.root, layoutOf(project, resolver, request.folder, after ?? text));
    return { before: text, after, result: { ...summary(project, resolver, kept), downloaded } };
  } catch (thrown) {
    if (thrown instanceof Detour) return thrown.asks;
    throw thrown;
  } finally {
    ended.abort();
  }
}

/** Stores the packs that the shelf lacks, and counts them. It returns only when no write is under way. */
async function download(
  releases: Release[],
  registry: Registry,
  shelf: Shelf,
  job: Job,
  stop: () => void,
): Promise<number> {
  const queue = [...new Map(releases.map((release) => [packName(release), release]))];
  const total = queue.length;
  const failures: unknown[] = [];
  let [progress, downloaded, bytes] = [0, 0, 0];
  const work = async (): Promise<void> => {
    for (let next = queue.shift(); next && !job.signal.aborted; next = queue.shift()) {
      const [name, release] = next;
      const label = `${release.name}@${release.version}`;
      if (!(await shelf.has(name))) {
        const tarball = await registry.tarball(release);
        await checkIntegrity(release, tarball);
        const pack = await packOf(label, tarball, job.signal);
        bytes += pack.size;
        if (bytes > maxBytes)
          throw failure("too_large", "The packages unpack to over 2 GiB.", "Ask the user to install them.");
        await shelf.put(name, pack);
        downloaded++;
      }
      job.progress({ message: `Installed ${label}`, progress: ++progress, total });
    }
  };
  const fail = (thrown: unknown): void => {
    failures.push(thrown);
    stop();
  };
  await Promise.all(Array.from({ length: atOnce }, () => work().catch(fail)));
  if (failures.length > 0) throw failures[0];
  return downloaded;
}

/** As npm saves it: with a caret, unless the range that was given is narrower. */
function savedRange(need: Need, release: Release | undefined): string {
  const wanted = wantedBy(need);
  if (!wanted || !release || !valid(release.version)) return need.range;
  const caret = `^${release.version}`;
  const widens =
    wanted.tag || wanted.range === "*" || valid(wanted.range, true) || subset(caret, wanted.range, { loose: true });
  return (wanted.name === need.name ? "" : `npm:${wanted.name}@`) + (widens ? caret : wanted.range);
}

function manifestAfter(
  text: string | undefined,
  project: Project,
  resolver: Resolver,
  { folder, dev }: Request,
): string | undefined {
  const manifest = project.manifests.get(folder) as Manifest;
  let after = text ?? "{}\n";
  for (const need of project.asked) {
    const listedIn = sections.filter((section) => Object.hasOwn(Object(manifest[section]), need.name));
    const section = dev ? "devDependencies" : (listedIn[0] ?? "dependencies");
    const range = listed(manifest)[need.name] === need.range ? need.range : savedRange(need, resolver.chosen.get(need));
    for (const other of listedIn) if (other !== section) after = withRange(after, other, need.name, undefined);
    after = withRange(after, section, need.name, range);
  }
  return after === text ? undefined : after;
}

function layoutOf(project: Project, { placed }: Resolver, edited: string, text: string = "{}"): Layout {
  const layout: Layout = {};
  for (const [folder, manifest] of project.manifests) {
    const now: Manifest = folder === edited ? JSON.parse(text.trim()) : manifest;
    layout[project.relative(folder)] = { dependencies: listed(now), peerDependencies: now.peerDependencies };
  }
  for (const one of placed) layout[project.relative(one.folder)] = entryOf(one);
  return layout;
}

function entryOf({ release, target }: Placed): Layout[string] {
  if (target) return { link: true, target };
  const ranges = (belongs: (need: Need) => boolean | undefined): Record<string, string> =>
    Object.fromEntries(release.needs.filter(belongs).map(({ name, range }) => [name, range]));
  return {
    name: release.name,
    version: release.version,
    integrity: release.integrity,
    resolved: release.tarball,
    pack: packName(release),
    dependencies: ranges(({ peer, optional }) => !peer && !optional),
    optionalDependencies: ranges(({ peer, optional }) => !peer && optional),
    peerDependencies: ranges(({ peer, optional }) => peer && !optional),
  };
}

function summary(
  project: Project,
  resolver: Resolver,
  kept: Release[],
): { installed: string[]; total: number; notes?: string[] } {
  const some = (names: string[]): string[] => {
    const distinct = [...new Set(names)];
    return distinct.length > maxNamed
      ? [...distinct.slice(0, maxNamed), `and ${distinct.length - maxNamed} more`]
      : distinct;
  };
  const installed = project.members.flatMap((member) =>
    member.release.needs.flatMap((need) => {
      const found = member.find(need.name);
      const named = project.asked.length === 0 ? found?.kind === "kept" : project.asked.includes(need);
      return found && named && found.kind !== "link" ? [`${need.name}@${found.release.version}`] : [];
    }),
  );
  const scripted = some(kept.filter((release) => release.scripted).map(({ name }) => name));
  const notes = some([...resolver.notes]);
  if (scripted.length > 0) notes.push(`The install scripts of ${scripted.join(", ")} were not run.`);
  return { installed: some(installed), total: kept.length, notes: notes.length > 0 ? notes : undefined };
}
