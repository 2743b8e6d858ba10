import { expect, folderHandle, readTree, secondTab, test, writeTree } from "./harness/index.ts";
import { commitAll } from "./harness/repository.ts";

async function start(page, folder: string) {
  await page.evaluate(
    async (workspace) => {
      window.agent = await Tabkeel.create({ workspace });
      window.heard = [];
      agent.on("files", ({ paths }) => heard.push(...(paths.length > 0 ? paths : ["anything"])));
    },
    await folderHandle(page, folder),
  );
  return () => page.evaluate(() => heard);
}

test("a person edits a real folder beside the agent, another tab and another program", async ({
  page,
  open,
  tempFolder,
}) => {
  const folder = await tempFolder({
    ".gitignore": "out\n",
    "out/x.js": "",
    "src/a.ts": "\ufeffone\r\ntwo\nthree\r\nfour\nfive\r\n",
    "jp.txt": new Uint8Array([0x93, 0xfa, 0x0d, 0x0a]),
  });
  commitAll(folder);
  await open();
  const heard = await start(page, folder);
  const tab = await secondTab(page);
  const heardInTab = await start(tab, folder);

  const read = await page.evaluate(async () => {
    await agent.files.watch();
    await agent.call("edit", { path: "src/a.ts", old_text: "five", new_text: "staged" });
    return agent.files.read("src/a.ts");
  });
  expect(read).toMatchObject({ text: "one\ntwo\nthree\nfour\nfive\n", encoding: "utf-8 with BOM", lineEnd: "mixed" });
  await writeTree(folder, { "src/a.ts": "\ufeffone\r\ntwo\noutside\r\nfour\nfive\r\n" });
  await expect.poll(heard).toContain("src/a.ts");

  const seen = await page.evaluate(async ({ text: base, version, encoding }) => {
    const { files } = agent;
    const code = (call) => call.then(String, (error) => error.code);
    const saved = await files.save("src/a.ts", base.replace("one", "mine"), { version, base, encoding });
    const bytes = Uint8Array.from({ length: 256 }, (_, i) => i);
    await files.write("art/all.bin", new Blob([bytes]));
    await files.write("art/none", "");
    await files.save("jp.txt", "日\n本\n", { encoding: "shift_jis" });
    await files.rename("src", "Src");
    await files.mkdir("new/folder");
    await files.delete("art/none");
    const status = await files.gitStatus();
    await agent.history.undo((await agent.history.list())[0].id);
    return {
      saved: [saved.merged, saved.text],
      status,
      sameBytes: String(new Uint8Array(await (await files.blob("art/all.bin")).arrayBuffer())) === String(bytes),
      empty: (await files.blob("art/none")).size,
      top: (await files.list()).map(({ name, ignored }) => (ignored ? `(${name})` : name)),
      paths: await files.paths(),
      found: await files.search("staged"),
      accepted: await agent.changes.accept(),
      refused: [
        await code(files.save("jp.txt", "🙂", { encoding: "shift_jis" })),
        await code(files.read("jp.txt")),
        await code(files.save("Src/a.ts")),
        await code(files.write("art/all.bin", "")),
        await code(files.blob("src/a.ts")),
        await code(files.search("x", { signal: AbortSignal.abort() })),
      ],
    };
  }, read);
  expect(seen).toEqual({
    saved: [true, "mine\ntwo\noutside\nfour\nfive\n"],
    status: {
      branch: "main",
      files: [
        { path: "jp.txt", status: " M" },
        { path: "src/a.ts", status: " D" },
        { path: "Src/a.ts", status: "??" },
        { path: "art/all.bin", status: "??" },
      ],
    },
    sameBytes: true,
    empty: 0,
    top: ["Src", "art", "new", "(out)", ".gitignore", "jp.txt"],
    paths: [".gitignore", "Src/a.ts", "art/all.bin", "art/none", "jp.txt"],
    found: { matches: [{ path: "Src/a.ts", line: 5, text: "staged" }], total: 1 },
    accepted: { applied: ["Src/a.ts"], conflicts: [] },
    refused: ["invalid_arguments", "invalid_arguments", "invalid_arguments", "conflict", "not_found", "interrupted"],
  });
  expect(await readTree(folder, "latin1")).toMatchObject({
    "Src/a.ts": "\xef\xbb\xbfmine\r\ntwo\noutside\r\nfour\nstaged\r\n",
    "jp.txt": "\x93\xfa\r\n\x96\x7b\r\n",
  });
  await expect.poll(heardInTab).toEqual(expect.arrayContaining(["art/all.bin", "src/a.ts", "Src/a.ts", "new/folder"]));
  expect((await heard()).filter((path) => path.endsWith(".crswap"))).toEqual([]);

  // A browser without the observer can only guess.
  await tab.evaluate(async () => {
    delete window.FileSystemObserver;
    await agent.files.watch();
    heard.length = 0;
    dispatchEvent(new Event("focus"));
  });
  await expect.poll(heardInTab).toContain("anything");
  expect(await tab.evaluate(async () => (await Tabkeel.create()).files.gitStatus())).toBeUndefined();
});

test("an accent is found in the other normal form, in a name and in text", async ({ page, open, tempFolder }) => {
  const folder = await tempFolder({ "cafe\u0301.txt": "Zoe\u0301" });
  await open();
  await start(page, folder);
  const found = await page.evaluate(() => agent.call("search", { path: "caf\u00e9.txt", query: "Zo\u00e9" }));
  expect(found.data.matches).toEqual([{ path: "cafe\u0301.txt", line: 1, text: "Zoe\u0301" }]);
});

test("a name that Chromium refuses on a real folder is refused at once, with the cause", async ({
  page,
  open,
  tempFolder,
}) => {
  const folder = await tempFolder({ "a.txt": "a" });
  await open();
  await start(page, folder);
  const handle = await folderHandle(page, folder);
  for (const name of ["..a", ". a", ".~x"]) {
    const [browser, ...ours] = await page.evaluate(
      async ([handle, name]) => {
        const message = (call) => call.then(String, (error) => error.message);
        return [
          await message(handle.getFileHandle(name, { create: true })),
          (await agent.call("write", { path: `${name}/b`, content: "" })).error.message,
          (await agent.call("move", { from: "a.txt", to: name })).error.message,
          await message(agent.files.write(name, "")),
          await message(agent.files.rename("a.txt", name)),
        ];
      },
      [handle, name],
    );
    expect(browser).toContain("not allowed");
    for (const message of ours) expect(message).toContain("leading dot");
  }
  expect(await page.evaluate(() => agent.changes.list())).toEqual([]);
  expect(await readTree(folder)).toEqual({ "a.txt": "a" });
});
