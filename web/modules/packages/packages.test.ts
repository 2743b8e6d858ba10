import { posix } from "node:path";
import { expect, test } from "@playwright/test";
import type { Files } from "./files.ts";
import { linksOf } from "./links.ts";
import { withRange } from "./manifest-edit.ts";
import { Project } from "./project.ts";
import type { Release, Wanted } from "./release.ts";
import { Resolver } from "./resolve.ts";
import { nameInPackage } from "./tarball.ts";

function picker(seed: number) {
  return <Item>(items: Item[]): Item => {
    seed = (seed * 48271) % 0x7fffffff;
    return items[seed % items.length];
  };
}

function filesOf(texts: Record<string, string>): Files {
  return {
    text: async (path) => texts[path],
    async folders(path) {
      const prefix = path === "." ? "" : `${path}/`;
      const below = Object.keys(texts).filter((name) => name.startsWith(prefix));
      return [...new Set(below.flatMap((name) => name.slice(prefix.length).split("/").slice(0, -1).slice(0, 1)))];
    },
  };
}

test("no name of a tarball leads out of its package", () => {
  const pick = picker(1);
  const pieces = ["package", "a", "..", ".", "/", "/", "/", "\\", "C:", "\n", "\0", " ", "é"];
  let kept = 0;
  for (let run = 0; run < 5000; run++) {
    const entry = Array.from({ length: pick([1, 3, 5, 8]) }, () => pick(pieces)).join("");
    const name = nameInPackage(entry);
    if (!name) continue;
    kept++;
    if (posix.resolve("/top", name) !== `/top/${name}` || /[\\\n\0]/.test(name)) throw new Error(JSON.stringify(entry));
  }
  expect(kept).toBeGreaterThan(100);
  expect(["node/./lib//a.js", "./package/a..js", "package/"].map(nameInPackage)).toEqual(["lib/a.js", "a..js", ""]);
});

test("an edit of a manifest changes one range, and can be taken back", () => {
  const pick = picker(2);
  for (let run = 0; run < 300; run++) {
    const dependencies = pick([undefined, {}, { b: "1" }, { b: "1", d: "2" }]);
    const [indent, newline] = [pick([0, 2, 4, "\t"]), pick(["\n", "\r\n"])];
    const [mark, end] = [pick(["", "\uFEFF"]), pick(["", newline])];
    const write = (data: object): string => mark + JSON.stringify(data, null, indent).replaceAll("\n", newline) + end;
    const name = pick(["a", "b", "c", "e"]);
    const sorted = Object.fromEntries(Object.entries({ ...dependencies, [name]: "^3" }).sort());
    const edited = withRange(write({ name: "x", dependencies }), "dependencies", name, "^3");
    expect(edited).toBe(write({ name: "x", dependencies: sorted }));
    const { [name]: _, ...rest } = sorted;
    expect(withRange(edited, "dependencies", name, undefined)).toBe(write({ name: "x", dependencies: rest }));
  }
});

test("every package finds the versions that it needs, in any graph", async () => {
  const pick = picker(3);
  const names = ["a", "b", "c", "@s/d"];
  const some = (): string[][] =>
    names.filter(() => pick([true, false])).map((name) => [name, pick(["1.0.0", "2.0.0"])]);
  for (let run = 0; run < 200; run++) {
    const published: Map<string, Release> = new Map();
    const release = async ({ name, range: version }: Wanted): Promise<Release> => {
      const needs = some().map(([name, range]) => ({ name, range }));
      if (!published.has(name + version)) published.set(name + version, { name, version, needs });
      return published.get(name + version);
    };
    const manifest = JSON.stringify({ dependencies: Object.fromEntries(some()) });
    const project = await Project.open(filesOf({ "package.json": manifest }), ".", [], new Map());
    const resolver = new Resolver(project, { release });
    await resolver.resolve(() => {});
    const askers = [...project.members, ...resolver.placed.filter(({ kind }) => kind === "kept")];
    const unmet = askers.flatMap((from) =>
      from.release.needs.filter(({ name, range }) => from.find(name)?.release.version !== range),
    );
    expect(unmet, manifest).toEqual([]);
  }
});

const store = "node_modules/.pnpm";
const pnpmLocks = {
  "5.4": `dependencies: {v: 1.0.0_@s+r@2.0.0, old: /JSONStream/1.3.5, out: 'link:../out'}
packages: {/v/1.0.0_@s+r@2.0.0: {dependencies: {'@s/r': 2.0.0}, optionalDependencies: {mac: 1.0.0}}, /@s/r/2.0.0: {}, /JSONStream/1.3.5: {}, /mac/1.0.0: {}}`,
  "6": `dependencies: {v: {version: 1.0.0(@s/r@2.0.0)}, old: {version: /JSONStream@1.3.5}}
packages: {/v@1.0.0(@s/r@2.0.0): {dependencies: {'@s/r': 2.0.0}}, /@s/r@2.0.0: {}, /JSONStream@1.3.5: {}}`,
  "9": `importers: {.: {dependencies: {v: {version: 1.0.0(@s/r@2.0.0)}, old: {version: JSONStream@1.3.5}, ../up: {version: JSONStream@1.3.5}}}}
snapshots: {v@1.0.0(@s/r@2.0.0): {dependencies: {'@s/r': 2.0.0}}, '@s/r@2.0.0': {}, JSONStream@1.3.5: {}}`,
};

for (const [version, lock] of Object.entries(pnpmLocks)) {
  test(`links follow from pnpm's lock file of version ${version}`, async () => {
    const hashed = `JSONStream@1.3.5_${version === "9" ? "fb8f73c374dcf7070ffed90b688edabd" : "r3os6ifnv5rfzwtsmjig3b325i"}`;
    const [v, r] = [`${store}/v@1.0.0_@s+r@2.0.0/node_modules`, `${store}/@s+r@2.0.0/node_modules/@s/r`];
    const files = filesOf({
      [`${store}/lock.yaml`]: lock,
      "node_modules/.modules.yaml": `hoistedDependencies: {'${version === "9" ? "@s/r@2.0.0" : "/@s/r/2.0.0"}': {'@s/r': private}}`,
      ...Object.fromEntries([v, r, `${store}/${hashed}`].map((folder) => [`${folder}/a.js`, ""])),
    });
    expect(await linksOf(files, ".")).toEqual({
      "node_modules/v": `${v}/v`,
      "node_modules/old": `${store}/${hashed}/node_modules/JSONStream`,
      [`${v}/@s/r`]: r,
      [`${store}/node_modules/@s/r`]: r,
    });
  });
}

test("links follow from manifests, and none leaves the workspace", async () => {
  const dependencies = { near: "file:../near", far: "link:../../far", top: "file:/etc", packed: "file:a.tgz" };
  const files = filesOf({
    "app/package.json": JSON.stringify({ workspaces: ["./packages/**", "!packages/no"], dependencies }),
    "app/packages/deep/a/package.json": '{"name": "@s/a"}',
    "app/packages/no/package.json": '{"name": "no"}',
    "app/packages/broken/package.json": "{",
    "app/packages/odd/package.json": '{"name": "../odd"}',
    "near/package.json": '{"dependencies": {"back": "../app"}}',
  });
  expect(await linksOf(files, "app")).toEqual({
    "app/node_modules/@s/a": "app/packages/deep/a",
    "app/node_modules/near": "near",
    "near/node_modules/back": "app",
  });
  expect(await linksOf(filesOf({ [`${store}/lock.yaml`]: "{[" }), ".")).toEqual({});
});
