import { chmod, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, folderHandle, readTree, test, writeTree } from "./harness/index.ts";
import { commitAll, realGit } from "./harness/repository.ts";

/** Returns `call(name, args)` of an agent on folder, whose user gives `window.consent` to every request. */
async function agentOn(page, folder, options) {
  await page.evaluate(
    async ([workspace, options]) => {
      Object.assign(window, { asked: [], consent: true });
      const approve = (request) => {
        asked.push(request);
        return consent;
      };
      const git = { name: "Tester", email: "tester@example.com" };
      window.agent = await Tabkeel.create({ workspace, toolsets: ["files", "code", "git"], git, approve, ...options });
    },
    [await folderHandle(page, folder), options],
  );
  return (name, args = {}) => page.evaluate(([name, args]) => agent.call(name, args), [name, args]);
}

const broken = "export const sum = (a: number, b: number) => a - b;\n";
const mended = broken.replace("a - b", "a + b");
/** Names that Chromium leaves out of listings. */
const unlisted = ["a:b.txt", "x.lnk", "dot./x", "desktop.ini", "~draft", "aux.c", "..data/x", ".~lock", ". a", "a.{0}"];

test("a test fails, the agent mends the code, the user accepts, and git has the commit", async ({
  page,
  open,
  dist,
  model,
  tempFolder,
}) => {
  const folder = await tempFolder({
    "src/sum.ts": broken,
    "src/sum.test.ts": `import test from "node:test";
import assert from "node:assert";
import { sum } from "./sum.ts";
test("adds", () => assert.equal(sum(2, 3), 5));
`,
    "run.sh": "echo old\n",
    ".env": "TOKEN=the-first-secret\n",
    ...Object.fromEntries(unlisted.map((name) => [name, "1"])),
  });
  await chmod(join(folder, "run.sh"), 0o755);
  await symlink("src/sum.ts", join(folder, "link"));
  const git = commitAll(folder);
  git("gc", "-q");
  await writeTree(folder, { ".env": "TOKEN=the-second-secret\n", ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
  await chmod(join(folder, ".git/hooks/pre-commit"), 0o755);
  const gitFiles = () => readTree(join(folder, ".git"), "latin1");
  const before = await gitFiles();

  await open();
  const call = await agentOn(page, folder, { model: model.config });
  /** Runs a prompt in which the model makes these calls in turn, and gives what it was told of each. */
  const run = async (...calls) => {
    model.reply(...calls.map(([name, args]) => ({ calls: [{ name, args }] })), "Done.");
    expect(await page.evaluate(() => agent.prompt("Go on."))).toMatchObject({ stop: "done" });
    const results = model.requests.at(-1).body.messages.filter(({ role }) => role === "tool");
    return results.slice(-calls.length).map(({ content }) => JSON.parse(content.split("\n")[0]));
  };
  const downloaded = () => [...new Set(dist.requests)].sort();

  await run(["read", { path: "src/sum.ts" }]);
  expect(downloaded().join()).not.toMatch(/git|esbuild|code|sandbox|python|pyodide|documents|read-/);

  const [failing, , , passing] = await run(
    ["test", {}],
    ["edit", { path: "src/sum.ts", old_text: "a - b", new_text: "a + b" }],
    ["edit", { path: "run.sh", old_text: "old", new_text: "new" }],
    ["test", {}],
  );
  expect(failing.data).toMatchObject({ passed: 0, failed: 1 });
  expect(passing.data).toMatchObject({ passed: 1, failed: 0 });
  expect((await readTree(join(folder, "src")))["sum.ts"]).toBe(broken);
  expect(downloaded()).toContain("/esbuild.wasm");
  expect(downloaded()).not.toContain("/git.wasm");

  const commit = ["git_commit", { message: "Add, do not subtract" }];
  expect((await call(...commit)).error.message).toContain("Not accepted yet: run.sh, src/sum.ts");
  expect(downloaded()).toContain("/git.wasm");

  await page.evaluate(() => agent.changes.accept());
  await call("write", { path: "later.txt", content: "Not accepted.\n" });
  expect((await call("git_status")).data.files).toEqual([
    { path: "run.sh", status: " M" },
    { path: "src/sum.ts", status: " M" },
  ]);
  const diff = JSON.stringify(await call("git_diff", { rev: "HEAD" }));
  expect(diff).toContain(`+${mended.trim()}`);
  expect(diff).not.toContain("-secret");
  expect((await call("git_log")).data.commits).toMatchObject([{ message: "Start" }]);

  await page.evaluate(() => Object.assign(window, { consent: false }).consent);
  expect((await call(...commit)).error.code).toBe("denied");
  await page.evaluate(() => Object.assign(window, { consent: true, asked: [] }).consent);
  await writeTree(folder, { ".git/index.lock": "another git's" });
  expect((await call(...commit)).error).toMatchObject({
    code: "conflict",
    message: expect.stringContaining("index.lock"),
  });
  expect(await gitFiles()).toEqual({ ...before, "index.lock": "another git's" });
  await rm(join(folder, ".git/index.lock"));

  const [made] = await run(commit);
  expect(made).toMatchObject({
    data: { commit: git("rev-parse", "HEAD").trim(), files: ["run.sh", "src/sum.ts"], notAccepted: ["later.txt"] },
  });
  const files = { branch: "main", added: [], changed: ["run.sh", "src/sum.ts"], deleted: [] };
  const request = { tool: "git_commit", effect: "act", args: commit[1], commit: files };
  expect(await page.evaluate(() => asked)).toMatchObject([request, request]);

  const after = await gitFiles();
  const written = Object.keys({ ...before, ...after }).filter((name) => after[name] !== before[name]);
  expect(written.filter((name) => !/^objects\/\w{2}\/\w{38}$/.test(name)).sort()).toEqual([
    "index",
    "logs/HEAD",
    "logs/refs/heads/main",
    "refs/heads/main",
  ]);
  expect(git("fsck", "--strict", "--full")).toBe("");
  expect(git("status", "--porcelain")).toBe(" M .env\n");
  expect(git("log", "--format=%an: %s")).toBe("Tester: Add, do not subtract\nEarlier: Start\n");
  expect(git("diff", "--name-status", "HEAD~", "HEAD")).toBe("M\trun.sh\nM\tsrc/sum.ts\n");
  expect(git("show", "HEAD:src/sum.ts")).toBe(mended);
  expect(git("ls-tree", "HEAD", "link", "run.sh")).toMatch(/^120000 .*link\n100755 .*run.sh\n$/);
  expect((await call("git_log", { limit: 1 })).data.commits).toMatchObject([{ hash: made.data.commit }]);
});

test("a first commit names the reflog, whose folder Chromium forbids", async ({ page, open, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": "a\n" });
  const git = realGit(folder);
  git("init", "-q", "-b", "topic/first");
  await open();
  const call = await agentOn(page, folder);
  const { data, error } = await call("git_commit", { message: "Start", paths: ["."] });
  expect(error).toBeUndefined();
  expect(data.notes).toContainEqual(expect.stringContaining(".git/logs is missing"));
  expect(git("fsck", "--strict", "--full")).toBe("");
  expect(git("status", "--porcelain")).toBe("");
  expect(git("log", "--format=%H %s", "topic/first")).toBe(`${data.commit} Start\n`);
  expect(git("reflog")).toBe("");
});
