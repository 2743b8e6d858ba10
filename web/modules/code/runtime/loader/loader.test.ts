// JavaScript only: what needs esbuild or the mirror is in web/e2e/modules.spec.ts.
import { builtinModules, createRequire, isBuiltin } from "node:module";
import { expect, test } from "@playwright/test";
import { createFsFromVolume, Volume } from "memfs";
import { Compiler } from "../../compile/compiler.ts";
import { rewriteAll } from "../../compile/rewrite.ts";
import type { Host } from "./host.ts";
import { createLoader } from "./loader.ts";
import { type Case, jestCases, nodeCases, viteCases } from "./loader-cases.ts";
import { join } from "./paths.ts";
import type { Loader, Rules } from "./rules.ts";

const require: NodeJS.Require = createRequire(import.meta.url);

/** A text that starts with "->" is a link. `batches` has the size of each request to the compiler. */
function open(files: Case["files"], rules: Rules): { loader: Loader; batches: number[] } {
  const volume = new Volume();
  for (const [name, content] of Object.entries(files)) {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    volume.mkdirSync(join(`/${name}`, ".."), { recursive: true });
    if (text.startsWith("->")) volume.symlinkSync(text.slice(2), `/${name}`);
    else volume.writeFileSync(`/${name}`, text);
  }
  const fs = createFsFromVolume(volume) as unknown as Host["fs"];
  const batches: number[] = [];
  const host: Host = {
    fs,
    settled: async (work) => work(),
    isMiss: () => false,
    builtin: (name) => (/^(node:)?fs$/.test(name) ? fs : isBuiltin(name) ? require(name) : undefined),
    builtinNames: [...builtinModules],
    compile(units) {
      batches.push(units.length);
      return new Compiler().compile(units, {
        transpile: () => Promise.reject(new Error("It needed esbuild.")),
        rewrite: async (pieces) => rewriteAll(pieces),
      });
    },
    loop: { runTicks() {} },
    foreseen: [],
    foresee() {},
    startAgain() {
      throw new Error("It was not read ahead.");
    },
  };
  return { loader: createLoader(host, rules), batches };
}

/** Runs the first file, and gives what the program passed to `say`, and then how it failed. */
async function said(files: Case["files"], loader: Loader): Promise<unknown[]> {
  const heard: unknown[] = [];
  Object.assign(globalThis, { say: (...values: unknown[]) => heard.push(...values) });
  await loader.main(`/${Object.keys(files)[0]}`).catch((error) => heard.push(error.code ?? error.name));
  await loader.importsSettled();
  await new Promise((resolve) => setImmediate(resolve));
  return heard;
}

/** A runner's mocks, as far as hoisting can be seen by them. */
function withMocks(files: Case["files"], preset: "vite" | "jest"): Loader {
  const factories = new Map<string | undefined, () => unknown>();
  const object = (parent: string): object => {
    const runner = {
      mock(specifier: string, factory: () => unknown): object {
        factories.set(loader.resolve(specifier, parent), factory);
        return runner;
      },
      hoisted: (make: () => unknown) => make(),
      actual: (specifier: string) =>
        loader[preset === "vite" ? "import" : "require"](specifier, parent, { actual: true }),
      reset: () => loader.reset(),
      isolate: (body: () => void) => loader.isolate(body),
    };
    return runner;
  };
  const { loader } = open(files, {
    preset,
    hoist: { objects: ["vi", "jest"], from: ["vitest"], calls: ["mock"], values: ["hoisted"], factoryGlobals: ["say"] },
    modules: { vitest: (parent) => ({ vi: object(parent) }) },
    scope: (path) => (preset === "jest" ? { jest: object(path) } : {}),
    alias: (specifier) =>
      specifier.startsWith("@/") ? [`/gone/${specifier}`, `/src/${specifier.slice(2)}`] : undefined,
    mock: ({ id }) => factories.get(id),
    plugin: {
      resolve: (specifier) => (specifier === "virtual:a" ? "\0a" : undefined),
      load: (id) => (id === "\0a" ? { code: "export { default } from '@/a'" } : undefined),
      transform(code, id) {
        // A fault in what might be JSX is put to esbuild.
        if (preset === "jest") return id.endsWith(".js") ? { code, language: "js" } : undefined;
        return id.endsWith(".up") ? Promise.resolve({ code: `export default "${code.toUpperCase()}"` }) : undefined;
      },
    },
  });
  return loader;
}

for (const [preset, cases] of [
  ["node", nodeCases],
  ["vite", viteCases],
  ["jest", jestCases],
] as const)
  test(`the rules of ${preset}`, async () => {
    for (const [name, { files, says }] of Object.entries(cases)) {
      const loader = preset === "node" ? open(files, { preset }).loader : withMocks(files, preset);
      expect.soft(await said(files, loader), name).toEqual(says);
    }
  });

test("a level of the graph is compiled in one request, and plain CommonJS in none", async () => {
  const names = Array.from({ length: 50 }, (_, index) => `m${index}`);
  const files = {
    "main.mjs": names.map((name) => `import "./${name}.mjs"`).join("\n"),
    ...Object.fromEntries(names.map((name) => [`${name}.mjs`, `import "plain"`])),
    "node_modules/plain/index.js": `/** @type {import("a")}\nimport a from "a" */ require("./more"); () => import("a")`,
    "node_modules/plain/more.js": "say(1)",
  };
  const { loader, batches } = open(files, { preset: "node" });
  expect(await said(files, loader)).toEqual([1]);
  expect(batches).toEqual([1, 50]);
});

test("a syntax error and a missing export name their place", async () => {
  const files = { "a.cjs": "\n  let = = 1", "b.mjs": "// one\n import { c } from './c.mjs'", "c.mjs": "" };
  const { loader } = open(files, { preset: "node" });
  await expect(loader.import("./a.cjs")).rejects.toThrow(/^a\.cjs:2:9: /);
  expect(await loader.import("./b.mjs").catch(({ stack }) => stack)).toMatch(/named 'c'\n {4}at \/b\.mjs:2:2$/);
});

test("any graph of modules runs in the order of the language, and each sees the others' names", async () => {
  let seed = 17;
  const below = (limit: number): number => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % limit;
  };
  const gaps = [" ", "\n", "/* import */", " // export\n", "\r\n"];
  for (let round = 0; round < 60; round++) {
    const edges = Array.from({ length: 6 }, () => [...new Set(Array.from({ length: below(4) }, () => below(6)))]);
    const source = (targets: number[], own: number): string =>
      [
        ...targets.map((to) => `import { f as f${to} } from "./${to}.mjs"`.replaceAll(" ", () => gaps[below(5)])),
        `say(${own})`,
        ...targets.map((to) => `f${to}()`),
        `export function f() { say(this ?? "f${own}") }`,
      ].join("\n");
    const files = Object.fromEntries(edges.map((targets, own) => [`${own}.mjs`, source(targets, own)]));
    const seen = new Set<number>();
    const order = (own: number): unknown[] =>
      seen.has(own) ? [] : seen.add(own) && [...edges[own].flatMap(order), own, ...edges[own].map((to) => `f${to}`)];
    expect(await said(files, open(files, { preset: "node" }).loader)).toEqual(order(0));
  }
});
