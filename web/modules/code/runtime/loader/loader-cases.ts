// Small programs, and what they say under each set of rules. The first file is the program, and an error ends it.

export interface Case {
  files: Record<string, string | object>;
  says: unknown[];
}

const attempts = (how: "import" | "require", ...names: string[]): string =>
  how === "import"
    ? `for (const name of ${JSON.stringify(names)}) say(await import(name).then((m) => m.default, (e) => e.code ?? e.name))`
    : names.map((name) => `try { say(require("${name}")) } catch (e) { say(e.code ?? e.name) }`).join("\n");
const giving = (...paths: string[]): Record<string, string> =>
  Object.fromEntries(paths.map((path) => [path, `module.exports = "${path.replace(/^node_modules\//, "")}"`]));

export const nodeCases: Record<string, Case> = {
  "an import for its effects runs, whatever sideEffects says": {
    files: {
      "a.js": `import "./cases.js"`,
      "cases.js": "say(1)",
      "package.json": { type: "module", sideEffects: false },
    },
    says: [1],
  },
  "an import names its file in full": {
    files: {
      "a.mjs": attempts("import", "./f", "./d", "./f.js", "./%66.js?x", "gone", "node:gone", "./a.css", "./j.json"),
      ...giving("f.js", "d/index.js"),
      "a.css": "",
      "j.json": "1",
    },
    says: [
      "ERR_MODULE_NOT_FOUND",
      "ERR_UNSUPPORTED_DIR_IMPORT",
      "f.js",
      "f.js",
      "ERR_MODULE_NOT_FOUND",
      "ERR_UNKNOWN_BUILTIN_MODULE",
      "ERR_UNKNOWN_FILE_EXTENSION",
      "ERR_IMPORT_ATTRIBUTE_MISSING",
    ],
  },
  "a module has none of CommonJS's variables": {
    files: { "a.mjs": "say(typeof require, typeof module, this, import.meta.main); __dirname" },
    says: ["undefined", "undefined", undefined, true, "ReferenceError"],
  },
  "CommonJS is sloppy, and a module strict": {
    files: {
      "a.js": `Object.freeze({}).a = 010; say(this === exports, require.main === module); require("./b.mjs")`,
      "b.mjs": "Object.freeze({}).a = 1",
    },
    says: [true, true, "TypeError"],
  },
  "the kind comes from the extension, the package and then the syntax": {
    files: {
      "a.mjs": attempts(
        "import",
        "./bare.js",
        "./c/a.js",
        "./m/a.js",
        "./m/a.cjs",
        "./waits.js",
        "./m/node_modules/a.js",
      ),
      "bare.js": "export default 1",
      "c/package.json": { type: "commonjs" },
      "c/a.js": "export default 1",
      "m/package.json": { type: "module" },
      ...giving("m/a.js", "m/a.cjs", "m/node_modules/a.js"),
      "waits.js": "await 1",
    },
    says: [1, "SyntaxError", "ReferenceError", "m/a.cjs", undefined, "m/node_modules/a.js"],
  },
  "require tries extensions, main and index": {
    files: {
      "a.js": attempts("require", "./f", "./f/", "./j", "./p", "q", "q/x", "./gone", "./bad"),
      ...giving("f.js", "f/index.js", "p/lib/index.js", "node_modules/q/index.js", "node_modules/q/x.js"),
      "j.json": "\uFEFF[1]",
      "bad.json": "{",
      "p/package.json": { main: "lib" },
      "node_modules/q/package.json": { main: "gone.js" },
    },
    says: ["f.js", "f/index.js", [1], "p/lib/index.js", "q/index.js", "q/x.js", "MODULE_NOT_FOUND", "SyntaxError"],
  },
  "exports, imports and a package's own name": {
    files: {
      "a.mjs": `${attempts("import", "p", "p/on", "p/s/x", "p/s/hid", "p/i.js", "p/bad", "#f", "#p", "#no", "me/f")}
        await import("./b.cjs")`,
      "b.cjs": attempts("require", "p", "#f"),
      "package.json": { name: "me", exports: { "./f": "./f.js" }, imports: { "#f": { node: "./f.js" }, "#p": "p" } },
      "node_modules/p/package.json": {
        exports: {
          ".": { browser: "./no.js", import: "./i.js", default: "./r.js" },
          "./on": { node: { require: "./no.js" }, default: "./r.js" },
          "./s/*": "./*.js",
          "./s/hid": null,
          "./bad": "../f.js",
        },
      },
      ...giving("f.js", "node_modules/p/i.js", "node_modules/p/r.js", "node_modules/p/x.js"),
    },
    says: [
      ...["p/i.js", "p/r.js", "p/x.js", "ERR_PACKAGE_PATH_NOT_EXPORTED", "ERR_PACKAGE_PATH_NOT_EXPORTED"],
      ...["ERR_INVALID_PACKAGE_TARGET", "f.js", "p/i.js", "ERR_PACKAGE_IMPORT_NOT_DEFINED", "f.js", "p/r.js", "f.js"],
    ],
  },
  "a linked package finds its own dependencies": {
    files: {
      "a.js": `say(require("p"), require("p") === require("./store/node_modules/p"))`,
      "store/node_modules/p/index.js": `module.exports = [require("q")]`,
      ...giving("store/node_modules/q/index.js"),
      "node_modules/p": "->../store/node_modules/p",
    },
    says: [["store/node_modules/q/index.js"], true],
  },
  "a missing export fails before anything runs": {
    files: {
      "a.mjs": `import { b } from "./b.mjs"`,
      "b.mjs": `say(1); export * from "./c.mjs"`,
      "c.mjs": "export let c",
    },
    says: ["SyntaxError"],
  },
  "CommonJS has the exports that its text shows": {
    files: {
      "a.mjs": `import all, { a, b } from "./b.cjs"; say(a, b, all.default); await import("./d.mjs")`,
      "b.cjs": `module.exports = require("./c.cjs")`,
      "c.cjs": `exports.__esModule = true; exports.a = 1; exports.b = 2; exports.default = 3; exports["c" + 1] = 4`,
      "d.mjs": `import { c1 } from "./c.cjs"`,
    },
    says: [1, 2, 3, "SyntaxError"],
  },
  "bindings are live, and cannot be set": {
    files: {
      "a.mjs": `import * as all from "./b.mjs"; import { n, up } from "./c.mjs"
        up()
        say({ n }, all.n, Object.keys(all), ((n) => n)(5), class { n = n }.name, up\`\`)
        all.n = 9`,
      "b.mjs": `export let n = 0, { z: [y = 1], ...rest } = { z: [] }; export function up() { n++; return this }`,
      "c.mjs": `import { n } from "./b.mjs"; export { n }; export * from "./b.mjs"`,
    },
    says: [{ n: 1 }, 1, ["n", "rest", "up", "y"], 5, "", undefined, "TypeError"],
  },
  "a name that two stars give is an export only if it is one variable": {
    files: {
      "a.mjs": `import * as all from "./b.mjs"; say(Object.keys(all)); await import("./f.mjs").catch((e) => say(e.message))`,
      "b.mjs": `export * from "./c.mjs"; export * from "./d.mjs"; export * from "./e.mjs"; export const own = 0`,
      "c.mjs": `export const two = 1, own = 1, same = 1, renamed = 1; export { renamed as default }`,
      "d.mjs": `export const two = 1, own = 2; import { same } from "./c.mjs"; export { same }; export * from "./b.mjs"`,
      "e.mjs": `export { default as renamed } from "./c.mjs"`,
      "f.mjs": `import { two } from "./b.mjs"`,
    },
    says: [
      ["own", "renamed", "same"],
      "The requested module './b.mjs' contains conflicting star exports for name 'two'",
    ],
  },
  "each form of a default export": {
    files: {
      "a.mjs": `for (const name of "bcdefg") { const m = await import(\`./\${name}.mjs\`); say(m.default.name ?? m["a b"].default.name) }`,
      "b.mjs": "export default async function*/**/() {}",
      "c.mjs": "export /**/ default class {}\n[1]",
      "d.mjs": "export default (() => {}) // end",
      "e.mjs": "export default function own() {}",
      "f.mjs": "#!/bin/node\nexport default {name: 1};",
      "g.mjs": `export * as "a b" from "./e.mjs"; export default 1`,
    },
    says: ["default", "default", "default", "own", 1, "own"],
  },
  "a cycle sees functions, and not yet constants": {
    files: {
      "a.mjs": `import "./b.mjs"; export function f() { return 1 } export const c = 2`,
      "b.mjs": `import { f, c } from "./a.mjs"; say(f()); c`,
    },
    says: [1, "ReferenceError"],
  },
  "a sibling runs during a top-level await": {
    files: {
      "a.mjs": `import "./b.mjs"; import "./c.mjs"; say("a")`,
      "b.mjs": `import "./a.mjs"; await new Promise((done) => setTimeout(done)); say("b")`,
      "c.mjs": `say("c")`,
    },
    says: ["c", "b", "a"],
  },
  "require takes a module that does not await": {
    files: {
      "a.js": `const b = require("./b.mjs"); say(b.default, b.__esModule); ${attempts("require", "./c.mjs", "./e.mjs")}`,
      "b.mjs": "export default 1",
      "c.mjs": `import "./d.mjs"`,
      "d.mjs": "say(0); await 1",
      "e.mjs": `const e = 2; export { e as "module.exports" }`,
    },
    says: [1, true, "ERR_REQUIRE_ASYNC_MODULE", 2],
  },
  "a module that threw throws again, and CommonJS runs again": {
    files: {
      "a.mjs": `${attempts("import", "./b.mjs", "./b.mjs")}; await import("./c.cjs")`,
      "b.mjs": "say(1); null.a",
      "c.cjs": attempts("require", "./d.cjs", "./d.cjs"),
      "d.cjs": "say(2); null.a",
    },
    says: [1, "TypeError", "TypeError", 2, "TypeError", 2, "TypeError"],
  },
  "the cache, the extensions and the loading of CommonJS can be changed": {
    files: {
      "a.js": `const Module = require("module"), name = "./" + "b"
        require(name); require(name); delete require.cache[require.resolve(name)]; require(name)
        require.extensions[".twice"] = (module, file) => module._compile("module.exports = 2 * " + require("fs").readFileSync(file), file)
        const load = Module._load
        Module._load = (name, ...rest) => name === "made" ? 5 : load(name, ...rest)
        say(require("./c"), require("made"), require.resolve("fs"), module.children.length > 0)`,
      "b.js": "#!/bin/node\nsay(require.main === module); return",
      "c.twice": "2",
    },
    says: [false, false, 4, 5, "fs", true],
  },
  "a package's types are not stripped": {
    files: { "a.mjs": attempts("import", "p/c.ts"), "node_modules/p/c.ts": "" },
    says: ["ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING"],
  },
  "a module knows where it is": {
    files: {
      "é #/a.mjs": `import { createRequire } from "node:module"; import j from "./j.json" with { type: "json" }
        const { url, dirname, filename, resolve } = import.meta
        say(url.endsWith("/%C3%A9%20%23/a.mjs"), filename === dirname + "/a.mjs", resolve("./x") === url.replace("a.mjs", "x"))
        say(resolve("fs"), createRequire(url)("./j") === j, (await import("data:text/javascript,export default 1")).default)`,
      "é #/j.json": "{}",
    },
    says: [true, true, true, "node:fs", true, 1],
  },
  "CommonJS can import, and load what it has written": {
    files: {
      "a.js": `const fs = require("fs"); fs.writeFileSync(__dirname + "/b.js", "module.exports = 2"); say(require("./b"))
        fs.writeFileSync(__dirname + "/c.mjs", "export default 3"); import("./c.mjs").then((c) => say(c.default, "import(c)"))`,
      "b.js": "module.exports = 1",
    },
    says: [2, 3, "import(c)"],
  },
};

export const viteCases: Record<string, Case> = {
  "the order of extensions, folders, aliases and plugins": {
    files: {
      "a.js": attempts("import", "./f", "./d", "@/a", "/src/a", "virtual:a", "./x.up"),
      ...{ "f.ts": "export default 'ts'", "f.js": "export default 'js'", "d/index.js": "export default 'd'" },
      ...{ "src/a.js": "export default 'a'", "x.up": "x" },
    },
    says: ["js", "d", "a", "a", "a", "X"],
  },
  "what is not code": {
    files: {
      "a.js": `import { k } from "./j.json"; import s from "./s.module.css"; say(k, /^_any_\\w{6}$/.test(s.any), __dirname)
        ${attempts("import", "./s.css", "./s.css?inline", "./j.json?raw", "./i.png", "./j.json?url")}`,
      ...{ "j.json": `{"k":1}`, "s.module.css": "", "s.css": "a {}", "i.png": "" },
    },
    says: [1, true, "/", "", "a {}", `{"k":1}`, "/i.png", "/j.json"],
  },
  "a package follows Node's rules, with its default unwrapped": {
    files: {
      "a.js": `import d, { made } from "old"; import own from "./own.cjs"; import { none } from "bare"; say(d, made, own, none); ${attempts("import", "loose", "strict")}`,
      "node_modules/bare/index.js": "exports.none = null",
      "own.cjs": "module.exports = 3",
      "node_modules/old/index.js": `Object.assign(exports, { __esModule: true, default: 1, made: 2 })`,
      "node_modules/loose/index.js": `export { default } from "./b"`,
      "node_modules/loose/b.js": "export default 4",
      "node_modules/strict/package.json": { type: "module" },
      "node_modules/strict/index.js": `import "./index"`,
    },
    says: [1, 2, 3, null, 4, "ERR_MODULE_NOT_FOUND"],
  },
  "mocks come before imports, from any depth": {
    files: {
      "a.js": `var __name = (value) => value
        import { b, c } from "./b"
        import { vi as v } from "vitest"
        import d from "./d"
        say(b, c, d)
        const { two } = await v.hoisted(async () => ({ two: __name(2) }))
        v.mock(import("./b"), async () => ({ ...(await v.actual("./b")), b: two }))
        function never() { v.mock("./d", () => ({ default: 4 })) }`,
      "b.js": `import "./a"; export const b = 1, c = 3`,
      "d.js": "say(0)",
    },
    says: [2, 3, 4],
  },
  "an export can be spied on, and a reset leaves packages": {
    files: {
      "a.js": `import * as all from "./b"; import { f } from "./b"; import { vi } from "vitest"
        Object.defineProperty(all, "f", { value: () => 2 }); say(f()); vi.reset(); say((await import("./b")).f())`,
      "b.js": `import "p"; export const f = () => 1`,
      "node_modules/p/index.js": "say(0)",
    },
    says: [0, 2, 1],
  },
  "imports at once of a cycle both end": {
    files: {
      "a.js": `await Promise.all([import("./b"), import("./c")]); say(1)`,
      "b.js": `import "./w"; import "./c"`,
      "c.js": `import "./w"; import "./b"`,
      "w.js": "await new Promise((done) => setTimeout(done))",
    },
    says: [1],
  },
  "import.meta.glob": {
    files: {
      "a.js": `import "./d/x"; const lazy = import.meta.glob(["./d/**/*.js", "!**/x.js"]); say(Object.keys(lazy))
        say((await lazy["./d/e/y.js"]()).default, import.meta.glob("/d/*.js", { eager: true, import: "default" }))`,
      "d/x.js": "export default 1",
      "d/e/y.js": "export default 2",
    },
    says: [["./d/e/y.js"], 2, { "/d/x.js": 1 }],
  },
};

export const jestCases: Record<string, Case> = {
  "imports are requires, whatever the package says": {
    files: {
      "a.js": `import whole, { a } from "./b"; import d from "./c"; say(whole, a, d, require("./c").__esModule, require("p"))`,
      "package.json": { type: "module" },
      "b.js": "exports.a = 1",
      "c.js": `export default 2; export * from "./b"`,
      "node_modules/p/package.json": { exports: { import: "./no.js", require: "./r.js" } },
      ...giving("node_modules/p/r.js"),
    },
    says: [{ a: 1 }, 1, 2, true, "p/r.js"],
  },
  "a package is not transformed": {
    files: { "a.js": `require("p")`, "node_modules/p/index.js": "export default 1" },
    says: ["SyntaxError"],
  },
  "mocks go to the top of their block, with the constants that they use": {
    files: {
      "a.js": `import b from "./b"; const five = 5; import "./e"
        jest.mock("./b", () => jest.actual("./b") + five).mock("./c", () => 0); say(b)`,
      "b.js": "module.exports = 1",
      "c.js": "",
      "d.js": "module.exports = 1",
      "e.js": `"use strict"; say(require("./d"), (function () { return this })())
        ;(() => { say(require("./d")); jest.mock("./d", () => 2) })()`,
    },
    says: [1, undefined, 2, 6],
  },
  "a factory may use mocks, constants and globals, and no other variable": {
    files: {
      "a.js": attempts("require", "./fine", "./call", "./changed", "./imported", "./global", "./named"),
      "fine.js": `import b from "./b"; const K = { a: [-1, \`x\`] }, mockLate = say; const L = [1 + 1]; let set
        jest.mock("./b", () => (function own(n) { return [L, () => [K, mockLate, own, n, say, set = 1]][0] })())
        module.exports = b`,
      "call.js": `const made = Object(); jest.mock("./b", () => () => made)`,
      "changed.js": `let n = 0; function later() { jest.mock("./c").mock("./b", () => n++) }`,
      "imported.js": `import c from "./c"; jest.mock("./b", () => c)`,
      "global.js": `jest.mock("./b", () => document)`,
      "named.js": `const make = () => 1; jest.mock("./b", make)`,
      ...giving("b.js", "c.js"),
    },
    says: [[2], ...Array(5).fill("SyntaxError")],
  },
  "modules can be isolated and reset": {
    files: {
      "a.js": `const b = require("./b"); jest.isolate(() => say(require("./b") === b)); say(require("./b") === b)
        jest.reset(); say(require("./b") === b); import("./b").then((again) => say(again.b))`,
      "b.js": "export const b = 1",
    },
    says: [false, true, false, 1],
  },
};
