import { expect, folderHandle, test } from "./harness/index.ts";

const numbered = (make) => Object.fromEntries(Array.from({ length: 12 }, (_, n) => make(n)));

const files = {
  "package.json": '{"sideEffects": false}',
  "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }], /* a solution */ }',
  "tsconfig.app.json":
    '{"extends": "base/app", "include": ["src"], "compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
  "node_modules/base/app.json":
    '{"compilerOptions": {"jsx": "react-jsx", "jsxImportSource": "tags", "target": "es2022"}}',
  "node_modules/tags/package.json": '{"exports": {"./jsx-runtime": "./runtime.js"}}',
  "node_modules/tags/runtime.js": "exports.jsx = (tag, props) => '<' + tag + '>' + props.children",
  "node_modules/marked/index.js": "Object.assign(exports, { __esModule: true, default: 1, made: 2 })",
  "src/main.tsx": `import { Level, Deep, type Kind, Shape } from "@/kinds.js"; import "./effect"; import plain from "./plain"
    const kind: Kind = Level.High
    const twice = (method: () => number) => () => 2 * method()
    class A { field; @twice static one() { return 1 } }
    { using resource = { [Symbol.dispose]: () => console.log("closed") } }
    console.log(<b>{kind}</b>, plain, Level[0], Deep.Er.value, Object.keys(new A()), A.one())`,
  "src/kinds.ts": `export enum Level { Low, High }; export namespace Deep.Er { export const value = 3 }
    export type Kind = Level; export { Shape } from "./shape"`,
  "src/shape.ts": "export interface Shape {}; export {}",
  "src/effect.js": 'console.log("effect")',
  "src/plain.js": "export default <i>js</i>",
  "old/tsconfig.json": '{"compilerOptions": {"experimentalDecorators": true, "useDefineForClassFields": false}}',
  "old/main.ts": `import path = require("path")
    const noted = (_: object, name: string, index: number) => console.log(name, index)
    class A { field; constructor(private given = 1) {} method(@noted a) {} }
    console.log(Object.keys(new A()), path.sep, require.main === module)`,
  "strict/package.json": '{"type": "module"}',
  "strict/main.js": 'import marked from "marked"; console.log(marked.default)',
  "data.json": '{"a": 1}',
  "note.txt": "note",
  "look.module.css": ".box {}",
  "stack.ts": `import { fail } from "./my folder/fail"; type Gone = 1
try { [1].map((n: number) =>   fail(n)) } catch (error) { console.log(JSON.stringify(error.stack.split("\\n").slice(1, 3))) }
const usual = Error.prepareStackTrace
Error.prepareStackTrace = (_, sites) => sites
const [site] = new Error().stack
Error.prepareStackTrace = usual
console.log(site.getFileName(), site.getLineNumber(), site.getColumnNumber())
   fail(2)`,
  "my folder/fail.js": 'import { sep } from "path"; export function fail(n) { sep.length; throw new Error(n) }',
  "broken.ts": "const a: number = 1\nlet = = 2",
  ...numbered((n) => [`plugins/${n}.ts`, `import { base } from "../base"; export const n: number = base + ${n}`]),
  "base.ts": "export const base = 1",
};

test("run_js loads TypeScript, JSX and any kind of module, and its errors point into them", async ({
  page,
  open,
  tempFolder,
}) => {
  await open();
  await page.evaluate(
    async (workspace) => {
      window.agent = await Tabkeel.create({ workspace, toolsets: ["files", "code"] });
      window.added = [];
      new MutationObserver((records) => {
        for (const { addedNodes } of records) added.push(...addedNodes);
      }).observe(document.documentElement, { childList: true });
    },
    await folderHandle(page, await tempFolder(files)),
  );
  const run = (args) => page.evaluate((args) => agent.call("run_js", args), args);
  const starts = () => page.evaluate(() => added.splice(0).length);

  for (const [args, text] of [
    [{ path: "src/main.tsx" }, "effect\nclosed\n<b>1 <i>js Low 3 [ 'field' ] 2\n"],
    [{ path: "old/main.ts" }, "method 0\n[ 'given' ] / true\n"],
    [{ path: "strict/main.js" }, "1\n"],
    [
      {
        code: `import one, { made } from "marked"; import { a } from "./data.json"; import note from "./note.txt"
          import { box } from "./look.module.css"
          console.log(one, made, a, note, typeof box, require("./base").base, (await import("./ba" + "se")).base, __dirname)`,
      },
      "1 2 1 note string 1 1 /\n",
    ],
  ]) {
    const { data, error } = await run(args);
    expect.soft(error ?? data.text).toBe(text);
    expect.soft(await starts()).toBe(1);
  }

  const all = 'for (let n = 0; n < 12; n++) process.stdout.write(require("./plugins/" + n).n + " ")';
  expect((await run({ code: all })).data.text).toBe("1 2 3 4 5 6 7 8 9 10 11 12 ");
  expect(await starts()).toBeLessThanOrEqual(3);

  expect((await run({ path: "stack.ts" })).error.message).toBe(
    `Uncaught Error: 2\n    at fail (my folder/fail.js:1:73)\n    at stack.ts:8:4\n\nOutput until then:
["    at fail (/my folder/fail.js:1:73)","    at /stack.ts:2:32"]\n/stack.ts 5 16`,
  );
  for (const [code, message] of [
    ['import "./broken"', /broken\.ts:2:7: Unexpected "="/],
    ['console.log(1)\nimport { gone } from "./base"; gone', /not provide an export named 'gone'\n +at <code>:2:1$/],
    ['import "./gone"', /Cannot find module '.\/gone' imported from/],
  ]) {
    expect.soft((await run({ code })).error?.message).toMatch(message);
  }
  await page.evaluate(() => agent.call("write", { path: "agent://a.js", content: "throw new Error()" }));
  expect((await run({ path: "agent://a.js" })).error.message).toContain("(agent://a.js:1:7)");
});
