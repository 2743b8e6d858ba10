import { execFileSync } from "node:child_process";
import { rm, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, folderHandle, readTree, test } from "./harness/index.ts";

async function start({ page, open, tempFolder }, files, policy = []) {
  await open();
  const folder = await tempFolder(files);
  await page.evaluate(
    async (options) => {
      window.asked = [];
      const approve = ({ path }) => asked.push(path) && !path.includes("no");
      window.agent = await Tabkeel.create({ ...options, approve, toolsets: ["files", "code"] });
    },
    { policy, workspace: await folderHandle(page, folder) },
  );
  // Each start of a program has a frame of its own.
  await page.evaluate(() => {
    window.added = [];
    new MutationObserver((records) => {
      for (const { addedNodes } of records) added.push(...addedNodes);
    }).observe(document.documentElement, { childList: true });
  });
  const run = (code, more) =>
    page.evaluate((args) => agent.call("run_js", args), { code: `const fs = require("fs");\n${code}`, ...more });
  return {
    folder,
    run,
    async printed(code, more) {
      const { data, error } = await run(code, more);
      expect(error).toBeUndefined();
      return data.text;
    },
    starts: () => page.evaluate(() => added.splice(0).length),
    staged: () => page.evaluate(async () => (await agent.changes.list()).map(({ path }) => path).sort()),
  };
}

// Node itself says what this prints, and which files it leaves.
const likeNode = `
const { pipeline } = require("stream/promises");
const attempt = (work) => { try { return work() ?? "ok" } catch (error) { return error.code + " " + error.syscall } };
for (const work of [
  () => fs.readFileSync("a.txt", "utf8"), () => fs.readFileSync("none"), () => fs.readFileSync("src"), () => fs.readFileSync("a.txt/x"),
  () => fs.existsSync("src/deep/c.txt"), () => fs.existsSync("src/none"), () => fs.statSync("src/b.txt").size,
  () => fs.statSync("none", { throwIfNoEntry: false }), () => fs.readdirSync("src", { recursive: true }).sort(),
  () => fs.readdirSync("src", { withFileTypes: true }).map((entry) => [entry.name, entry.parentPath, entry.isFile()]),
  () => fs.mkdirSync("src"), () => fs.mkdirSync("x/y"), () => void fs.mkdirSync("x/y", { recursive: true }), () => fs.mkdirSync("a.txt", { recursive: true }),
  () => fs.writeFileSync("x/y/z", "1"), () => fs.appendFileSync("x/y/z", "2"), () => fs.appendFileSync("x/y/z", "3"), () => fs.appendFileSync("a.txt", "+"),
  () => fs.writeFileSync("src", ""), () => fs.writeFileSync("a.txt", "", { flag: "wx" }), () => fs.rmdirSync("src"), () => fs.unlinkSync("none"),
  () => fs.renameSync("x", "src"), () => fs.renameSync("a.txt", "src"), () => fs.renameSync("none", "b"), () => fs.renameSync("x", "x/y/in"),
  () => fs.renameSync("src/deep", "moved"), () => fs.readFileSync("moved/c.txt", "utf8"), () => fs.existsSync("src/deep"),
  () => fs.writeFileSync("new", "new"), () => fs.renameSync("new", "src/b.txt"), () => fs.cpSync("moved", "copy", { recursive: true }),
  () => fs.copyFileSync("a.txt", "copy/c.txt"), () => fs.rmSync("old", { recursive: true }), () => fs.rmSync("none", { force: true }),
  () => fs.truncateSync("long.txt", 4), () => fs.readlinkSync("a.txt"), () => fs.writeSync(1, "direct\\n"),
]) console.log(attempt(work));
const fd = fs.openSync("long.txt", "r+"), two = Buffer.alloc(2);
fs.writeSync(fd, "X", 1); fs.readSync(fd, two, 0, 2, 0); console.log(String(two), fs.fstatSync(fd).size); fs.closeSync(fd);
fs.writeSync(fs.openSync("left-open", "w"), "kept");
process.chdir("src"); console.log(fs.readFileSync("b.txt", "utf8"), fs.readFileSync("../a.txt", "utf8")); process.chdir("..");
fs.readFile("late/one.txt", "utf8", async (error, text) => {
  console.log(error, text);
  await pipeline(fs.createReadStream("late/two.txt"), fs.createWriteStream("piped"));
  const copy = {};
  for (const name of Object.getOwnPropertyNames(fs)) Object.defineProperty(copy, name, Object.getOwnPropertyDescriptor(fs, name));
  const heir = Object.create(copy.ReadStream.prototype); copy.ReadStream.call(heir, "piped", "utf8");
  for await (const piece of heir) console.log(piece);
  for await (const entry of await fs.promises.opendir("late")) console.log(entry.isFile());
  const handle = await fs.promises.open("piped", "a"); await handle.write("!"); await handle.close();
  console.log(await fs.promises.readFile("piped", "utf8"), await require("util").promisify(fs.exists)("piped"));
});
`;

test("a script's fs does what Node's does", async ({ page, open, tempFolder }) => {
  const files = { "a.txt": "a", "long.txt": "0123456789", "src/b.txt": "b", "src/deep/c.txt": "c", "old/d/e": "e" };
  Object.assign(files, { "late/one.txt": "one", "late/two.txt": "two" });
  const { folder, printed } = await start({ page, open, tempFolder }, files);
  const cwd = await tempFolder(files);
  const input = `const fs = require("fs");\n${likeNode}`;
  expect(await printed(likeNode)).toBe(String(execFileSync(process.execPath, { cwd, input, env: {} })));
  expect(
    await printed("console.log(fs.globSync('late/*.txt').sort().join(), process.argv.slice(2))", {
      args: ["-x", "a b"],
    }),
  ).toBe("late/one.txt,late/two.txt [ '-x', 'a b' ]\n");
  expect(await readTree(folder)).toEqual(files);
  await page.evaluate(() => agent.changes.accept());
  expect(await readTree(folder)).toEqual(await readTree(cwd));
});

// Each seed has a folder of its own, with the same files.
const atRandom = (seeds) => `
for (let seed = 0; seed < ${seeds}; seed++) {
  let state = seed + 1;
  const pick = (list) => list[(state = (state * 48271) % 2147483647) % list.length];
  const path = () => seed + "/" + pick(["a", "b", "d", "d/a", "d/e", "d/e/a", "n", "n/a"]);
  for (let step = 0; step < 25; step++) {
    const [name, ...values] = pick([
      () => ["writeFileSync", path(), "w" + step], () => ["appendFileSync", path(), "+" + step], () => ["readFileSync", path(), "utf8"],
      () => ["renameSync", path(), path()], () => ["renameSync", path(), path()], () => ["rmSync", path(), { recursive: true }],
      () => ["mkdirSync", path()], () => ["rmdirSync", path()], () => ["readdirSync", path()], () => ["truncateSync", path(), 1],
    ])();
    try { console.log(name, ...values, fs[name](...values)) } catch { console.log(name, ...values, "fails") }
  }
}`;

test("changes at random leave the files that Node leaves", async ({ page, open, tempFolder }) => {
  const seeds = 12;
  const tree = (seed) => ["a", "b", "d/a", "d/e/a"].map((name) => [`${seed}/${name}`, `found ${name}`]);
  const files = Object.fromEntries(Array.from({ length: seeds }, (_, seed) => tree(seed)).flat());
  const { folder, printed } = await start({ page, open, tempFolder }, files);
  const cwd = await tempFolder(files);
  const input = `const fs = require("fs");\n${atRandom(seeds)}`;
  expect(await printed(atRandom(seeds))).toBe(String(execFileSync(process.execPath, { cwd, input, env: {} })));
  await page.evaluate(() => agent.changes.accept());
  expect(await readTree(folder)).toEqual(await readTree(cwd));
});

test("a script sees a workspace's links as links", async ({ page, open, tempFolder }) => {
  const { printed, staged } = await start(
    { page, open, tempFolder },
    {
      "package.json": JSON.stringify({ workspaces: ["packages/*"], dependencies: { a: "*" } }),
      "packages/a/package.json": JSON.stringify({ name: "a", version: "1.0.0" }),
      "packages/a/note.txt": "note",
    },
  );
  const code = `const link = "node_modules/a";
    console.log(fs.lstatSync(link).isSymbolicLink(), fs.statSync(link).isDirectory(), fs.readlinkSync(link));
    console.log(fs.realpathSync(link + "/note.txt"), fs.readFileSync(link + "/note.txt", "utf8"));
    fs.writeFileSync(link + "/new.txt", "");`;
  expect(await printed(code)).toBe("true true /packages/a\n/packages/a/note.txt note\n");
  expect(await staged()).toEqual(["packages/a/new.txt"]);
});

test("a script that misses files starts again a few times, and counts once", async ({ page, open, tempFolder }) => {
  const many = Array.from({ length: 2000 }, (_, n) => [`data/${n % 40}/${n}.txt`, "1"]);
  const files = { ...Object.fromEntries(many), "log.txt": "", "far/away.txt": "far", "node_modules/a/i.js": "" };
  const { printed, starts, staged } = await start({ page, open, tempFolder }, files);
  const sum = `let sum = 0;
    for (let n = 0; n < 2000; n++) try { sum += Number(fs.readFileSync("data/" + n % 40 + "/" + n + ".txt")) } catch {}
    console.log(sum);`;
  expect(await printed(`console.log("once"); fs.appendFileSync("log.txt", "x"); ${sum}`)).toBe("once\n2000\n");
  expect(await starts()).toBeLessThan(10);
  expect(await printed(`console.log(fs.readFileSync("log.txt", "utf8")); ${sum}`)).toBe("x\n2000\n");
  expect(await starts()).toBe(1);

  // It runs long enough to have its first writes staged before the miss.
  const random = `const name = "made-" + Math.random();
    fs.writeFileSync(name, ""); fs.appendFileSync("log.txt", "y");
    fs.mkdirSync("node_modules/.cache/a", { recursive: true }); fs.writeFileSync("node_modules/.cache/a/b", "");
    fs.writeFileSync(fs.mkdtempSync(require("os").tmpdir() + "/a-") + "/b", "");
    setTimeout(() => console.log(fs.readFileSync("far/away.txt", "utf8"), fs.readFileSync("log.txt", "utf8")), 1500);`;
  expect(await printed(random)).toBe("far xy\n");
  expect(await staged()).toEqual(["log.txt", expect.stringMatching(/^made-/)]);
});

test("synchronous calls pass the guard, and never get what is stale", async ({ page, open, tempFolder }) => {
  const files = {
    ".env": "KEY=1",
    "a.txt": "one",
    "ask/yes.txt": "yes",
    "ask/open.md": "open",
    "locked/a": "a",
    "no.txt": "",
  };
  const policy = [
    { action: "ask", path: "ask/*.txt" },
    { action: "ask", path: "no.txt" },
    { action: "deny", path: "locked/**", effect: "write" },
  ];
  const { folder, printed, starts, staged } = await start({ page, open, tempFolder }, files, policy);
  const tried = (...calls) =>
    printed(
      calls.map((call) => `try { console.log(String(fs.${call})) } catch ({ code }) { console.log(code) }`).join("\n"),
    );
  const asked = () => page.evaluate(() => asked.splice(0));

  expect(
    await tried(
      "readFileSync('.env')",
      "existsSync('.env')",
      "readFileSync('ask/open.md')",
      "writeFileSync('.env', '')",
    ),
  ).toBe("EACCES\nfalse\nopen\nEACCES\n");
  expect(
    await tried("writeFileSync('locked/b', '')", "rmSync('locked', { recursive: true })", "readFileSync('locked/a')"),
  ).toBe("EACCES\nEACCES\na\n");
  expect(await asked()).toEqual([]);
  for (const _ of ["each", "call"]) {
    expect(await tried("readFileSync('ask/yes.txt')", "readFileSync('no.txt')", "writeFileSync('no.txt', 'x')")).toBe(
      "yes\nEACCES\nEACCES\n",
    );
    expect(await asked()).toEqual(["ask/yes.txt", "no.txt"]);
  }
  expect(await staged()).toEqual([]);

  const onDisk = async (text, time) => {
    await writeFile(join(folder, "a.txt"), text);
    await utimes(join(folder, "a.txt"), time, time);
  };
  const read = () => tried("readFileSync('a.txt')");
  for (const [text, time] of [
    ["one", 1000],
    ["two", 2000],
  ]) {
    await onDisk(text, time);
    expect(await read()).toBe(`${text}\n`);
  }
  await rm(join(folder, "a.txt"));
  expect(await read()).toBe("ENOENT\n");
  await page.evaluate(() => agent.call("write", { path: "a.txt", content: "six" }));
  expect(await read()).toBe("six\n");
  await page.evaluate(() => agent.policy.set([{ action: "deny", path: "a.txt" }]));
  expect(await read()).toBe("EACCES\n");

  await page.evaluate(() => agent.setMode("plan"));
  await starts();
  const refused = `let refused = 0;
    for (let n = 0; n < 300; n++) try { fs.writeFileSync("f" + Math.random(), "") } catch ({ code }) { refused += code === "EACCES" }
    console.log(refused);`;
  expect(await printed(refused)).toBe("300\n");
  expect(await starts()).toBeLessThan(5);
});
