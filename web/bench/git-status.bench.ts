import { rm, utimes } from "node:fs/promises";
import { join } from "node:path";
import { expect, folderHandle, test, writeTree } from "../e2e/harness/index.ts";
import { commitAll } from "../e2e/harness/repository.ts";
import { compare } from "./compare.ts";
import { loadPeer } from "./peer.ts";

test("git status on 5,000 files", async ({ page, open, tempFolder }) => {
  const names = Array.from({ length: 5000 }, (_, i) => `package${i % 10}/part${i % 200}/file${i}.ts`);
  const each = (names: string[], text: (name: string) => string) =>
    Object.fromEntries(names.map((name) => [name, text(name)]));
  const folder = await tempFolder(each(names, (name) => `// ${name}\n`.repeat(60)));
  // Files as young as the index would have to be hashed.
  for (const name of names) await utimes(join(folder, name), 1e9, 1e9);
  const git = commitAll(folder);
  git("gc", "-q");
  const added = names.slice(0, 10).map((name) => `${name}.new`);
  await writeTree(
    folder,
    each([...names.slice(0, 30), ...added], () => "changed\n"),
  );
  for (const name of names.slice(30, 40)) await rm(join(folder, name));
  const expected = git("status", "--porcelain", "--untracked-files=all").trimEnd().split("\n").sort();
  expect(expected).toHaveLength(50);

  await open();
  const peerName = await loadPeer(page, "isomorphic-git");
  const root = await folderHandle(page, folder);
  await root.evaluate(async (workspace) => {
    window.agent = await Tabkeel.create({ workspace, toolsets: ["git"] });
  });
  await compare({
    expected,
    contenders: {
      Tabkeel: () =>
        page.evaluate(async () => {
          const start = performance.now();
          const { data } = await agent.call("git_status", {});
          const ms = performance.now() - start;
          return { ms, answer: data.files.map(({ path, status }) => `${status} ${path}`).sort() };
        }),
      [peerName]: () =>
        root.evaluate(async (root) => {
          const start = performance.now();
          const lines = await peer.status(root);
          return { ms: performance.now() - start, answer: lines.sort() };
        }),
    },
  });
});
