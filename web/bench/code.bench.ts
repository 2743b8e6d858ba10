import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { folderHandle, test } from "../e2e/harness/index.ts";
import { ms, report } from "./budgets.ts";
import { compare } from "./compare.ts";

const each = (count: number, file: (i: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => file(i)));
const repeat = (count: number, text: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => text(i)).join("\n");

/** Times a program under this Node, and reads the answer from what it prints. */
function native(cwd: string, args: string[], read: (output: string) => number) {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", env: { NO_COLOR: "1" } });
  return { ms: performance.now() - start, answer: read(stdout + stderr) };
}

async function tabkeel(page, folder: string, tool: string, field: string) {
  const root = await folderHandle(page, folder);
  await root.evaluate(async (workspace) => {
    window.agent = await Tabkeel.create({ workspace, toolsets: ["files", "code"], mode: "act" });
  });
  // Each run follows an edit, as in real work.
  return (edit: { path: string; content: string }) =>
    page.evaluate(
      async ([tool, field, edit]) => {
        await agent.call("write", edit);
        const start = performance.now();
        const { data, error } = await agent.call(tool, {});
        return { ms: performance.now() - start, answer: data?.[field] ?? error };
      },
      [tool, field, edit],
    );
}

function row(what: string, ours: number, theirs: number) {
  report({ what, budget: "≤ 3×", figure: ms(ours), peer: ms(theirs), ratio: ours / theirs, held: ours <= 3 * theirs });
}

const runners = {
  Vitest: { script: "vitest run --globals", program: "node_modules/vitest/vitest.mjs", passed: /Tests +(\d+) passed/ },
  Jest: { script: "jest", program: "web/bench/node_modules/jest/bin/jest.js", passed: /Tests: +(\d+) passed/ },
  Mocha: { script: "mocha", program: "node_modules/mocha/bin/mocha.js", passed: /(\d+) passing/ },
  "node:test": { script: "node --test", passed: /pass (\d+)/, head: 'const { it } = require("node:test");' },
};

for (const [runner, { script, program, passed, head = "" }] of Object.entries(runners)) {
  for (const files of [3, 30]) {
    test(`code: ${runner}, ${files} files`, async ({ page, open, tempFolder }) => {
      const source = (version: number) => `exports.add = (a, b) => a + b; // ${version}`;
      const folder = await tempFolder({
        "package.json": JSON.stringify({ scripts: { test: script } }),
        ...each(files, (i) => [`src/m${i}.js`, source(0)]),
        ...each(files, (i) => [
          `test/m${i}.test.js`,
          `${head} const assert = require("node:assert"), { add } = require("../src/m${i}.js");
          ${repeat(20, (n) => `it("adds ${n}", () => assert.equal(add(${n}, 1), ${n + 1}));`)}`,
        ]),
      });
      await open();
      const run = await tabkeel(page, folder, "test", "passed");
      const args = [...(program ? [resolve(program)] : []), ...script.split(" ").slice(1)];
      let version = 0;
      const [ours, theirs] = await compare({
        expected: files * 20,
        rounds: 5,
        contenders: {
          Tabkeel: () => run({ path: "src/m0.js", content: source(++version) }),
          [runner]: async () => native(folder, args, (output) => Number(output.match(passed)?.[1])),
        },
      });
      row(`test, ${runner}, ${files} files`, ours, theirs);
    });
  }
}

for (const files of [30, 300]) {
  test(`code: check, ${files} files`, async ({ page, open, tempFolder }) => {
    const source = (i: number, version = 0) => `import { make0 as before } from "./m${i >> 1}";
      ${repeat(
        10,
        (n) => `export interface Row${n}<T> { id: number; value: T; node?: HTMLElement }
        export const make${n} = <T>(values: T[]): Row${n}<T>[] => values.map((value, id) => ({ id, value }));`,
      )}
      export const count: number = before([${version}]).length;`;
    const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "preserve" };
    const folder = await tempFolder({
      "tsconfig.json": JSON.stringify({ compilerOptions }),
      "src/wrong.ts": 'export const wrong: number = "";',
      ...each(files, (i) => [`src/m${i}.ts`, source(i)]),
    });
    await open();
    const run = await tabkeel(page, folder, "check", "total");
    let version = 0;
    const tsc = (name: string) => async () =>
      native(folder, [resolve(`node_modules/${name}/bin/tsc`)], (output) => output.split("error TS").length - 1);
    const [ours, script, compiled] = await compare({
      expected: 1,
      rounds: 5,
      contenders: {
        Tabkeel: () => run({ path: "src/m5.ts", content: source(5, ++version) }),
        "tsc 6": tsc("typescript6"),
        "tsc 7": tsc("typescript"),
      },
    });
    row(`check, ${files} files, beside tsc 6`, ours, script);
    row(`check, ${files} files, beside tsc 7`, ours, compiled);
  });
}
