import { mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, folderHandle, test } from "../e2e/harness/index.ts";
import { ms, report } from "./budgets.ts";
import { wasmMemory } from "./runtime.ts";

const usual = 5000;
const nameOf = (i: number) => `package${Math.floor(i / 500)}/part${Math.floor(i / 25)}/file${i}.ts`;

/** Writes files of 6 kB, 25 to a folder. Every fiftieth holds the word that is sought and replaced. */
function generate(folder: string, count: number) {
  for (let i = 0; i < count; i++) {
    const file = join(folder, nameOf(i));
    const lines = Array.from({ length: 150 }, (_, n) => `export const value${n} = compute(${i}, ${n});\n`);
    if (i % 25 === 0) mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, lines.join("").slice(0, 5980) + (i % 50 === 0 ? "\n// jabberwocky\n" : "\n"));
    utimesSync(file, 1e9, 1e9);
  }
}

/** Runs in the page. Each step gives a count of the files that it found or changed. */
async function measure([workspace, marked]) {
  const agent = await Tabkeel.create({ workspace });
  const total = async (tool, args) => {
    const { data, error } = await agent.call(tool, args);
    // What a search has read stays cached, so a second try gets further.
    return error?.code === "timeout" ? total(tool, args) : data.total;
  };
  const steps = {
    "Cold search": () => total("search", { query: "jabberwocky" }),
    "Warm search": () => total("search", { query: "jabberwocky" }),
    "Warm glob": async () => (await total("glob", { pattern: "**/*.ts" })) / 50,
    "Staging edits": async () => {
      let staged = 0;
      for (const path of marked) {
        staged += (await agent.call("edit", { path, old_text: "jabberwocky", new_text: "bandersnatch" })).ok;
      }
      return staged;
    },
    "Listing changes": async () => (await agent.changes.list()).length,
    "Search over staged files": () => total("search", { query: "bandersnatch" }),
    Accepting: async () => (await agent.changes.accept()).applied.length,
    "Writing new files": async () =>
      (await Promise.all(marked.map((path) => agent.files.write(`${path}.new`, "x")))).length,
  };
  const results = {};
  for (const [step, run] of Object.entries(steps)) {
    const start = performance.now();
    results[step] = { count: await run(), ms: performance.now() - start };
  }
  return results;
}

test("scale: a workspace of ten times the usual size", async ({ page, open, tempFolder }) => {
  const runs = [];
  // The usual size is over in seconds, so one run of it would mostly measure the machine's drift.
  for (const count of [usual, usual, 10 * usual, usual, usual]) {
    const folder = await tempFolder();
    generate(folder, count);
    await open();
    const marked = Array.from({ length: count / 50 }, (_, i) => nameOf(50 * i));
    const steps = await page.evaluate(measure, [await folderHandle(page, folder), marked]);
    for (const [step, result] of Object.entries(steps)) expect(result.count, step).toBe(count / 50);
    expect(readFileSync(join(folder, nameOf(count - 50)), "utf8")).toContain("bandersnatch");
    runs.push({ steps, memory: await wasmMemory(page) });
  }
  const [large] = runs.splice(2, 1);
  const row = (what, pick, unit) => {
    // The large run holds all its stalls, and a median would leave out those of the others.
    const [from, to] = [runs.reduce((sum, run) => sum + pick(run), 0) / runs.length, pick(large)];
    const each = runs.map((run) => unit(pick(run))).join(", ");
    report({
      ...{ what: `Ten times the workspace: ${what}`, budget: "≤ 10×", figure: unit(to) },
      ...{ peer: `${unit(from)} at the usual size (${each})`, ratio: to / from, held: to / from <= 10 },
    });
  };
  const mebibytes = (size) => `${Math.round(size)} MiB`;
  for (const step of Object.keys(large.steps)) row(step.toLowerCase(), (run) => run.steps[step].ms, ms);
  row("wasm memory", (run) => run.memory, mebibytes);
});
