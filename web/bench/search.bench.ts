import { isUtf8 } from "node:buffer";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, folderHandle, test } from "../e2e/harness/index.ts";
import { ms, report } from "./budgets.ts";
import { compare, median } from "./compare.ts";
import { loadPeer } from "./peer.ts";
import { wasmMemory } from "./runtime.ts";

const patterns = {
  "a literal": { query: "ErrUnexpectedEOF" },
  "ignoring case": { query: "deadline", ignore_case: true },
  alternatives: { query: "TODO|FIXME|XXX", regex: true },
  "a literal inside": { query: "\\w+Timeout\\b", regex: true },
  "no literal": { query: "[a-z]{12}[A-Z][a-z]{8}", regex: true },
};

/** The first 30 MB of the standard library's Go files, by path. */
function goSource() {
  const root = join(execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim(), "src");
  const files = {};
  let size = 0;
  for (const name of readdirSync(root, { recursive: true }).sort()) {
    if (size > 30e6) break;
    if (!name.endsWith(".go") || name.startsWith("cmd/") || !statSync(join(root, name)).isFile()) continue;
    const data = readFileSync(join(root, name));
    // The two sides treat other bytes differently, by design.
    if (!isUtf8(data) || data.includes(0) || data.includes("\r")) continue;
    files[name] = data;
    size += data.length;
  }
  return files;
}

/** Runs in the page: copies a folder into the OPFS workspace of that name. */
async function copyToWorkspace(root, workspace) {
  const copier = await Tabkeel.create({ workspace });
  const copy = async (folder, path) => {
    const handles = await Array.fromAsync(folder.values());
    const files = handles.filter(({ kind }) => kind === "file");
    await Promise.all(files.map(async (file) => copier.files.write(path + file.name, await file.getFile())));
    for (const handle of handles) if (handle.kind === "directory") await copy(handle, `${path}${handle.name}/`);
  };
  await copy(root, "");
  await copier.close();
}

/** Runs in the page: one call as a model makes it, which counts every line and returns the first 100. */
async function search(args) {
  const start = performance.now();
  const { data, error } = await agent.call("search", args);
  return { ms: performance.now() - start, answer: data?.total ?? error };
}

/** Runs in the page: how long after an abort a search has stopped. */
async function abortSearch([args, delay]) {
  const stop = new AbortController();
  const call = agent.call("search", args, { signal: stop.signal }).then(
    ({ error }) => error?.code,
    ({ code }) => code,
  );
  await new Promise((resolve) => setTimeout(resolve, delay));
  const start = performance.now();
  stop.abort();
  return { code: await call, ms: performance.now() - start };
}

test("search over 30 MB", async ({ page, context, open, tempFolder }) => {
  const files = goSource();
  const folder = await tempFolder(files);
  console.log(`${Object.keys(files).length} files`);
  await open();
  const peerName = await loadPeer(page, "just-bash");
  const root = await folderHandle(page, folder);
  await root.evaluate(copyToWorkspace, "go");
  // Search keeps no file that was written in the last 2 seconds.
  await page.waitForTimeout(2000);

  const tabs = { "real folder": await context.newPage(), OPFS: await context.newPage() };
  for (const [place, tab] of Object.entries(tabs)) {
    await tab.goto(page.url());
    await tab.evaluate(
      async (workspace) => {
        window.agent = await Tabkeel.create({ workspace });
      },
      place === "OPFS" ? "go" : await folderHandle(tab, folder),
    );
  }

  const cold = await root.evaluate(async (root, args) => {
    const start = performance.now();
    await peer.load(root);
    await peer.grep(args);
    return performance.now() - start;
  }, patterns["a literal"]);
  const colds = { [`${peerName}, loading the real folder`]: ms(cold) };
  for (const [place, tab] of Object.entries(tabs)) {
    colds[`Tabkeel, ${place}`] = ms((await tab.evaluate(search, patterns["a literal"])).ms);
  }
  console.table({ "cold search": colds });

  let lastSearch = 0;
  for (const [kind, args] of Object.entries(patterns)) {
    console.log(`${kind}: ${args.query}`);
    const lines = {};
    for (const [place, tab] of Object.entries(tabs)) {
      const { matches } = await tab.evaluate(
        ({ query, regex, ignore_case }) => agent.files.search(query, { regex, ignoreCase: ignore_case, limit: 10_000 }),
        args,
      );
      lines[place] = matches.map(({ path, line }) => `${path}:${line}`).sort();
    }
    expect(lines.OPFS).toEqual(lines["real folder"]);
    expect(lines.OPFS.length).toBeGreaterThan(0);
    const grep = async () => {
      const { ms, output } = await page.evaluate(async (args) => {
        const start = performance.now();
        return { output: await peer.grep(args), ms: performance.now() - start };
      }, args);
      const found = [...output.matchAll(/^(?:\.\/)?([^:\n]+:\d+):/gm)].map(([, place]) => place);
      expect(found.sort(), `the lines of ${peerName}`).toEqual(lines.OPFS);
      return { ms, answer: found.length };
    };
    const own = Object.entries(tabs).map(([place, tab]) => [`Tabkeel, ${place}`, () => tab.evaluate(search, args)]);
    // Where just-bash takes many seconds it runs once, after the others.
    const once = kind === "a literal inside" || kind === "no literal";
    const medians = await compare({
      expected: lines.OPFS.length,
      contenders: Object.fromEntries(once ? own : [...own, [peerName, grep]]),
      rounds: 5,
    });
    lastSearch = Date.now();
    if (once) medians.push((await grep()).ms);
    for (const [i, place] of Object.keys(tabs).entries()) {
      const ratio = medians[2] / medians[i];
      report({
        ...{ what: `Warm search, ${kind}, ${place}`, budget: "≥ 10× as fast", figure: ms(medians[i]) },
        ...{ peer: `${ms(medians[2])}, ${peerName}`, ratio, held: ratio >= 10 },
      });
    }
  }

  // The peer's last run has used up some of the minute for which listings are kept.
  await page.waitForTimeout(Math.max(0, lastSearch + 61_000 - Date.now()));
  for (const [place, tab] of Object.entries(tabs)) {
    console.log(`After a minute's pause, ${place}: ${ms((await tab.evaluate(search, patterns["a literal"])).ms)}`);
    const memory = await wasmMemory(tab);
    const what = `Wasm memory after searching 30 MB, ${place}`;
    report({ what, budget: "≤ 128 MiB", figure: `${Math.round(memory)} MiB`, held: memory <= 128 });
  }

  // This pattern outgrows the automaton, so it is the slowest kind to scan.
  const slow = { query: "[a-m].{24}[0-9][a-z][0-9][A-Z]", regex: true };
  const tab = tabs["real folder"];
  for (const state of ["scanning", "reading"]) {
    const times = [];
    for (const delay of [100, 150, 200, 250, 300]) {
      if (state === "reading") {
        await tab.evaluate(
          async (workspace) => {
            await agent.close();
            window.agent = await Tabkeel.create({ workspace });
          },
          await folderHandle(tab, folder),
        );
      }
      const { code, ms } = await tab.evaluate(abortSearch, [slow, delay * (state === "reading" ? 3 : 1)]);
      expect(code).toBe("interrupted");
      times.push(ms);
    }
    const [typical, worst] = [median(times), Math.max(...times)];
    const figure = `${ms(typical)}, at worst ${ms(worst)}`;
    report({ what: `Abort to stopped, a search that is ${state}`, budget: "< 100 ms", figure, held: worst < 100 });
  }
});
