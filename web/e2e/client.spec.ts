import { expect, folderHandle, readTree, test } from "./harness/index.ts";

test("close lets an accept finish", async ({ page, open, tempFolder }) => {
  const names = ["a", "b", "c", "d", "e"];
  const folder = await tempFolder(Object.fromEntries(names.map((name) => [name, "old"])));
  await open();
  const accepted = await page.evaluate(
    async (workspace) => {
      const agent = await Tabkeel.create({ workspace });
      await agent.call("replace", { query: "old", replacement: "new" });
      return (await Promise.all([agent.changes.accept(), agent.close()]))[0];
    },
    await folderHandle(page, folder),
  );
  expect(accepted).toEqual({ applied: names, conflicts: [] });
  expect(Object.values(await readTree(folder))).toEqual(names.map(() => "new"));
});

test("a stray function, a wrong signal and too large an upload are refused", async ({ page, open }) => {
  await open();
  const outcomes = await page.evaluate(async () => {
    const agent = await Tabkeel.create();
    const attempts = await Promise.allSettled([
      Tabkeel.create({ onApprove: () => true }),
      Tabkeel.create({ policy: [{ action: "allow", tool: () => false }] }),
      Tabkeel.create({ policy: [{ action: "allow", tool: undefined }] }),
      agent.call("write", { path: "a", content: "" }, { signal: new AbortController() }),
      agent.assets.add(new Blob([new Uint8Array((64 << 20) + 1)])),
    ]);
    return [...attempts.map(({ reason }) => reason?.message), await agent.changes.list()];
  });
  const causes = [
    "onApprove is not an option",
    "tool is not an option",
    "policy[0].tool",
    "an AbortSignal",
    "at most 64 MiB",
  ];
  expect(outcomes).toEqual([...causes.map((cause) => expect.stringContaining(cause)), []]);
});
