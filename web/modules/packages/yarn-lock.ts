// Reads yarn.lock, of Yarn 1 and of the later ones.
import { parseYaml } from "./files";
import { sha1Integrity } from "./integrity";
import type { Manifest } from "./manifest";
import { type Lock, type Need, needsOf, type Release, wantedBy } from "./release";

interface Entry extends Manifest {
  resolved?: string;
  integrity?: string;
  dependenciesMeta?: Record<string, { optional?: string }>;
  conditions?: string;
}

export type YarnLock = Record<string, Entry>;

/** Yarn 1's format is YAML but for the colons, and for the quotes around each of an entry's ranges. */
export function parseYarnLock(text: string): unknown {
  if (/^__metadata:/m.test(text)) return parseYaml(text);
  const lines = text.split(/\r?\n/).map((line) => {
    if (/^[^\s#]/.test(line)) return `? ${JSON.stringify(line.replaceAll('"', "").replace(/:$/, ""))}\n:`;
    return line.replace(/^( +\S+) (?=\S)/, "$1: ");
  });
  return parseYaml(lines.join("\n"));
}

export function yarnLock(lock: YarnLock): Lock {
  const entries = new Map(
    Object.entries(lock).flatMap(([specs, entry]) => specs.split(", ").map((spec): [string, Entry] => [spec, entry])),
  );
  const pinned = (need: Need): Release | undefined => {
    const entry = entries.get(`${need.name}@${need.range}`) ?? entries.get(`${need.name}@npm:${need.range}`);
    if (!entry) return undefined;
    const [tarball, sha1] = entry.resolved?.split("#") ?? [];
    const spare = (name: string): boolean => entry.dependenciesMeta?.[name]?.optional === "true";
    return {
      name: wantedBy(need)?.name ?? need.name,
      version: `${entry.version}`,
      needs: needsOf(entry).map((other) => (spare(other.name) ? { ...other, optional: true } : other)),
      // A later Yarn's checksum is of its own zip, so the registry must give the tarball's.
      integrity: entry.integrity ?? sha1Integrity(sha1),
      tarball,
      native: entry.conditions ? true : undefined,
      pinned,
    };
  };
  return (_, need) => {
    const release = pinned(need);
    return release && { release, sameRange: true };
  };
}
