import { expect, folderHandle, readTree, test } from "./harness/index.ts";

async function start(page, folder) {
  await page.evaluate(
    async (workspace) => {
      window.agent = await Tabkeel.create({ workspace, toolsets: ["files", "code"] });
    },
    await folderHandle(page, folder),
  );
  const call = (name, args) => page.evaluate(([name, args]) => agent.call(name, args), [name, args]);
  return {
    call,
    changes: () => page.evaluate(() => agent.changes.list()),
    accepted: () => page.evaluate(() => agent.changes.accept()).then(() => readTree(folder)),
  };
}

test("what code leaves half written is not kept, and the result names it", async ({ page, open, tempFolder }) => {
  const files = { "a.txt": "a", "b.txt": "b", "c.txt": "c", "staged.txt": "disk" };
  await open();
  const { call, accepted } = await start(page, await tempFolder(files));
  await call("write", { path: "staged.txt", content: "staged" });
  await call("write", { path: "assets://up.txt", content: "upload" });
  const halves = `
import os
os.remove("c.txt")
halves = [open(name, "w") for name in ["a.txt", "staged.txt", "/assets/up.txt", "new.txt", "c.txt"]] + [open("b.txt", "a")]
for half in halves: half.write("half"); half.flush()
open("a.txt").close()
assert "new.txt" in os.listdir()
`;
  const all = "as they were before: a.txt, assets://up.txt, b.txt, c.txt, new.txt, staged.txt.";
  for (const [ending, code] of [
    ["while True: pass", "timeout"],
    ["os._exit(3)", "failed"],
    ["raise ValueError", "failed"],
  ]) {
    const { error } = await call("python", { code: halves + ending, timeout: code === "timeout" ? 5 : 60 });
    expect(error).toMatchObject({ code, message: expect.stringContaining(all) });
  }

  await page.evaluate((code) => {
    window.stopper = new AbortController();
    window.running = agent.call("python", { code }, { signal: stopper.signal }).catch((error) => ({ error }));
  }, `${halves}open("/assets/ready", "w").close()\nwhile True: pass`);
  await expect.poll(async () => (await call("read", { path: "assets://ready" })).ok).toBe(true);
  await page.evaluate(() => stopper.abort());
  const stopped = await page.evaluate(() => running.then(({ error: { code, message } }) => ({ code, message })));
  expect(stopped).toEqual({ code: "interrupted", message: expect.stringContaining(all) });

  const unwound = await call("python", {
    code: `
import json, os
with open("whole.txt", "w") as whole: whole.write("whole")
os.chmod("whole.txt", 0o755)
def save():
    with open("staged.txt", "w") as out, open("fresh.txt", "w"): json.dump([1, object()], out)
try: save()
except TypeError:
    with open("error.log", "w") as log: log.write("failed")
    raise SystemExit(1)`,
  });
  expect(unwound.error.message).toContain("as they were before: fresh.txt, staged.txt.");
  expect(unwound.error.message).toContain("whole.txt keeps its mode");

  const pieces = (path) => `import fs from "node:fs/promises";
    await fs.writeFile("${path}", "head"); await fs.appendFile("${path}", " row"); console.log(await fs.readFile("${path}", "utf8"));`;
  const { error } = await call("run_js", { code: `${pieces("a.txt")} throw new Error("no")` });
  expect(error.message).toMatch(/as they were before: a\.txt\..*head row/s);
  expect(await call("run_js", { code: pieces("b.txt") })).toMatchObject({ ok: true });

  expect(JSON.stringify(await call("read", { path: "assets://up.txt" }))).toContain("upload");
  const written = { "b.txt": "head row", "staged.txt": "staged", "whole.txt": "whole", "error.log": "failed" };
  expect(await accepted()).toEqual({ ...files, ...written });
});

test("a query of a database in use stages nothing, and a change is flagged", async ({ page, open, tempFolder }) => {
  await open();
  const { call, changes, accepted } = await start(page, await tempFolder());
  const python = async (code) => {
    const { data, error } = await call("python", { code: `import shutil, sqlite3\n${code}` });
    expect(error).toBeUndefined();
    return data.text;
  };
  // Copies taken while an app has them open: one with rows in its -wal, one in mid-transaction.
  await python(`
app = sqlite3.connect("/tmp/app.db")
app.executescript("pragma journal_mode=wal; create table t(n); insert into t values (1); pragma wal_checkpoint; insert into t values (2), (3)")
for end in ["", "-wal"]: shutil.copyfile("/tmp/app.db" + end, "app.db" + end)
open("app.db-shm", "wb").write(bytes(32768))
old = sqlite3.connect("/tmp/old.db")
old.executescript("create table t(n); insert into t values (1); pragma cache_size=1")
old.executemany("insert into t values (?)", [("x" * 4000,)] * 50)
for end in ["", "-journal"]: shutil.copyfile("/tmp/old.db" + end, "old.db" + end)`);
  expect(Object.keys(await accepted()).sort()).toEqual([
    "app.db",
    "app.db-shm",
    "app.db-wal",
    "old.db",
    "old.db-journal",
  ]);

  const count = `
def count(name):
    db = sqlite3.connect(name, uri=True)
    rows = db.execute("select count(*) from t").fetchone()[0]
    db.close()
    return rows
left_open = sqlite3.connect("old.db")
count("app.db"), count("file:app.db?mode=ro"), count("app.db"), left_open.execute("select count(*) from t").fetchone()[0]`;
  expect(await python(count)).toBe("(3, 3, 3, 1)\n");
  expect(await changes()).toEqual([]);

  await python(`db = sqlite3.connect("app.db")\ndb.execute("insert into t values (4)")\ndb.commit()`);
  expect(await python(count)).toBe("(4, 4, 4, 1)\n");
  const flags = [expect.stringContaining("app.db is in use")];
  expect(await changes()).toMatchObject([
    { path: "app.db", kind: "modify", flags },
    { path: "app.db-shm", kind: "delete", flags },
    { path: "app.db-wal", kind: "delete", flags },
  ]);
});
