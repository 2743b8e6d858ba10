import { dropFolder, expect, folderHandle, hold, readTree, secondTab, test } from "./harness/index.ts";

/** Gives the page `agent`, and `heard`, the types of its events. */
const start = (page, options) =>
  page.evaluate(async (options) => {
    window.agent = await Tabkeel.create(options);
    window.heard = [];
    agent.on("*", ({ type }) => heard.push(type));
  }, options);

const texts = (page) => page.evaluate(async () => (await agent.messages()).map(({ content }) => content[0].text));

const send = (page, text) =>
  page.evaluate(
    (text) =>
      agent.prompt(text).then(
        ({ stop }) => stop,
        ({ code }) => code,
      ),
    text,
  );

test("of two tabs that send, one writes and the other follows", async ({ page, open, model }) => {
  const { until, release } = hold();
  model.reply({ text: "First answer", until }, "Second answer");
  await open();
  const tabs = [page, await secondTab(page)];
  for (const tab of tabs) await start(tab, { model: model.config, conversation: "shared" });

  const runs = tabs.map((tab, index) => send(tab, `From ${index}`));
  const lost = await Promise.race(runs.map((run, index) => run.then(() => index)));
  const [follower, writer] = [tabs[lost], tabs[1 - lost]];
  expect(await runs[lost]).toBe("conflict");
  expect(await follower.evaluate(() => agent.state())).toMatchObject({ runningElsewhere: true, resumable: false });
  await follower.evaluate(() => heard.splice(0));
  release();
  expect(await runs[1 - lost]).toBe("done");
  await expect.poll(() => follower.evaluate(() => heard)).toContain("conversation");

  expect(await send(follower, "My turn")).toBe("done");
  const all = [`From ${1 - lost}`, "First answer", "My turn", "Second answer"];
  expect([await texts(writer), await texts(follower)]).toEqual([all, all]);
  expect(JSON.stringify(model.requests[1].body.messages)).toContain("First answer");
});

test("many writes reach another tab as a few events, the last one included", async ({ page, open }) => {
  await open();
  const tab = await secondTab(page);
  await tab.evaluate(async () => {
    const agent = await Tabkeel.create();
    window.seen = [];
    agent.on("changes", () => seen.push(agent.changes.list().then(({ length }) => length)));
  });
  const elapsed = await page.evaluate(async () => {
    const agent = await Tabkeel.create();
    const began = performance.now();
    await Promise.all(Array.from({ length: 60 }, (_, n) => agent.call("write", { path: `${n}.txt`, content: "x" })));
    await agent.close();
    return performance.now() - began;
  });
  await expect.poll(() => tab.evaluate(() => seen.at(-1))).toBe(60);
  expect(await tab.evaluate(() => seen.length)).toBeLessThanOrEqual(elapsed / 100 + 2);
});

test("two workspaces run side by side and share nothing", async ({ page, open, model, tempFolder }) => {
  const { until, release } = hold();
  const write = (content) => [{ name: "write", args: { path: "same.txt", content } }];
  model.reply({ until, calls: write("one") }, { calls: write("two") }, "Done two", "Done one");
  const folders = [await tempFolder(), await tempFolder()];
  await open();
  const tabs = [page, await secondTab(page)];
  for (const [index, tab] of tabs.entries()) {
    await start(tab, { model: model.config, conversation: "same", workspace: await folderHandle(tab, folders[index]) });
  }
  const first = send(tabs[0], "One");
  await expect.poll(() => model.requests.length).toBe(1);
  expect(await send(tabs[1], "Two")).toBe("done");
  release();
  expect(await first).toBe("done");

  for (const [index, title] of ["One", "Two"].entries()) {
    const own = await tabs[index].evaluate(async () => {
      await agent.changes.accept();
      return { heard, conversations: await agent.conversations.list(), audit: await agent.audit() };
    });
    const content = title.toLowerCase();
    expect(own).toMatchObject({ conversations: [{ title, messages: 4 }], audit: [{ args: { content } }] });
    expect(own.heard).not.toContain("conversation");
    expect(await readTree(folders[index])).toEqual({ "same.txt": content });
  }
});

for (const thread of ["worker", "page"]) {
  test(`closing on the ${thread} thread frees locks and the database`, async ({ page, open, model, tempFolder }) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    model.reply({ text: "Thinking", until: hold().until });
    await open();
    await start(page, { thread, model: model.config, workspace: await folderHandle(page, await tempFolder()) });
    const run = send(page, "Go");
    await expect.poll(() => model.requests.length).toBe(1);
    const left = await page.evaluate(async (thread) => {
      // The browser frees a Worker's own lock once the Worker is gone.
      const held = async () =>
        (await navigator.locks.query()).held.map(({ name }) => name).filter((name) => !name.includes(":worker/"));
      const during = await held();
      await agent.close();
      // A failed start has opened the storage too.
      await Tabkeel.create({ thread, conversation: " " }).catch(() => {});
      return { during, after: await held() };
    }, thread);
    expect(new Set(left.during).size).toBe(2);
    expect(left.after).toEqual([]);
    expect(await run).toBe("aborted");
    expect(errors).toEqual([]);
  });
}

test("a closed agent on the page's thread has no connection or channel left", async ({ page, open }) => {
  await open();
  const states = await page.evaluate(async () => {
    const opened = {};
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) {
      opened.database = () => transaction.call(this, "records");
      return transaction.apply(this, args);
    };
    const { postMessage } = BroadcastChannel.prototype;
    BroadcastChannel.prototype.postMessage = function (message) {
      opened.channel = () => postMessage.call(this, "");
      return postMessage.call(this, message);
    };
    const probe = () => Promise.allSettled(Object.values(opened).map(async (use) => use()));
    const agent = await Tabkeel.create({ thread: "page" });
    await agent.call("write", { path: "a", content: "a" });
    const before = await probe();
    await agent.close();
    return [...before, ...(await probe())].map(({ reason }) => reason?.name ?? "open");
  });
  expect(states).toEqual(["open", "open", "InvalidStateError", "InvalidStateError"]);
});

test("a folder is remembered, outlives its permission, and is forgotten only when safe", async ({
  page,
  open,
  model,
  tempFolder,
}) => {
  const folder = await tempFolder({ "a.txt": "old" });
  model.reply("Hello");
  await open();
  await start(page, { model: model.config, workspace: await folderHandle(page, folder) });
  await page.evaluate(() => agent.prompt("Hi").then(() => agent.call("write", { path: "a.txt", content: "new" })));
  await page.reload();

  const seen = await page.evaluate(async () => {
    const home = await Tabkeel.create({ workspace: "notes" });
    const listed = await home.workspaces.list();
    const [{ id, handle }] = listed;
    const forget = (id) => home.workspaces.forget(id).catch(({ code, message }) => `${code}: ${message}`);
    const refusals = [await forget(id), await forget("opfs-notes")];

    // A headless browser shows no permission prompt, so its answer is stood in for.
    const reopen = () => Tabkeel.create({ workspace: handle, thread: "page" });
    const agent = await reopen();
    handle.queryPermission = async () => "prompt";
    const { notices } = await agent.state();
    refusals.push(await reopen().catch(({ message }) => message));
    delete handle.queryPermission;

    const { applied } = await agent.changes.accept();
    refusals.push(await forget(id));
    await agent.close();
    await home.workspaces.forget(id);

    const database = await new Promise((done) => {
      indexedDB.open("tabkeel").onsuccess = ({ target }) => done(target.result);
    });
    const keys = await new Promise((done) => {
      database.transaction("records").objectStore("records").getAllKeys().onsuccess = ({ target }) =>
        done(target.result.map((key) => new TextDecoder().decode(key)));
    });
    const top = await (await navigator.storage.getDirectory()).getDirectoryHandle("tabkeel");
    const traces = [...keys, ...(await Array.fromAsync(top.keys()))].filter((name) => name.includes(id));
    return { listed, refusals, notices, applied, traces, left: await home.workspaces.list() };
  });
  const notes = { id: "opfs-notes", name: "notes", kind: "opfs" };
  expect(seen).toMatchObject({
    listed: [{ name: "project", kind: "folder" }, notes],
    refusals: [/^conflict.*staged changes/, /^not_found/, /has lapsed/, /^conflict.*is open/].map(
      expect.stringMatching,
    ),
    notices: [{ code: "permission_lapsed" }],
    applied: ["a.txt"],
    traces: [],
    left: [notes],
  });
  expect(await readTree(folder)).toEqual({ "a.txt": "new" });
});

test("the panel renews a permission that lapses while the folder is open", async ({ page, open, tempFolder }) => {
  await open('<tabkeel-agent style="height: 600px"></tabkeel-agent>');
  await dropFolder(page, await tempFolder(), page.getByRole("tabpanel"));
  await expect(page.getByRole("button", { name: "Close folder" })).toBeVisible();
  await page.evaluate(() => {
    FileSystemHandle.prototype.queryPermission = async () => "prompt";
    dispatchEvent(new Event("focus"));
  });
  await page.getByRole("button", { name: "Reopen" }).click();
  await expect(page.getByText("needs your permission again")).toBeHidden();
  await expect(page.getByRole("button", { name: "Close folder" })).toBeVisible();
});
