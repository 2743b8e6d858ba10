import { crash, expect, folderHandle, readTree, test } from "./harness/index.ts";

for (const [what, stalled] of [
  ["overwrites a file", "d.txt"],
  ["creates a file", "c.txt"],
]) {
  test(`an accept that crashes while it ${what} is finished at the next start`, async ({ page, open, tempFolder }) => {
    const before = { "a.txt": "old a\n", "b.txt": "old b\n", "d.txt": "old d\n", "e.txt": "old e\n", "z.txt": "z\n" };
    const after = Object.fromEntries([..."abcde"].map((name) => [`${name}.txt`, `new ${name}\n`]));
    const folder = await tempFolder(before);
    await open();
    await page.evaluate(
      async ({ workspace, after, stalled }) => {
        // On the page's thread, so that one write can be held open until the crash.
        const agent = await Tabkeel.create({ workspace, thread: "page" });
        for (const [path, content] of Object.entries(after)) await agent.call("write", { path, content });
        await agent.call("delete", { path: "z.txt" });
        const { createWritable } = FileSystemFileHandle.prototype;
        await new Promise((reached) => {
          FileSystemFileHandle.prototype.createWritable = async function (options) {
            const stream = await createWritable.call(this, options);
            if (this.name === stalled) stream.close = () => new Promise(() => reached());
            return stream;
          };
          agent.changes.accept();
        });
      },
      { workspace: await folderHandle(page, folder), after, stalled },
    );
    await expect.poll(() => readTree(folder)).toMatchObject({ "a.txt": "new a\n" });
    expect((await readTree(folder))[stalled]).toBe(before[stalled] ?? "");

    const tab = await crash(page);
    const found = await tab.evaluate(
      async (workspace) => {
        window.agent = await Tabkeel.create({ workspace });
        return { ...(await agent.state()), staged: await agent.changes.list(), history: await agent.history.list() };
      },
      await folderHandle(tab, folder),
    );
    expect(await readTree(folder)).toEqual(after);
    expect(found.staged).toEqual([]);
    expect(found.notices).toContainEqual(expect.objectContaining({ code: "accept_finished" }));
    expect(found.history).toHaveLength(1);
    await tab.evaluate((id) => agent.history.undo(id), found.history[0].id);
    expect(await readTree(folder)).toEqual(before);
  });
}
